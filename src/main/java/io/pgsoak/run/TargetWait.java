package io.pgsoak.run;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.model.Event;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.Run;
import io.pgsoak.model.SoakException;
import io.pgsoak.run.control.Controls;
import io.pgsoak.run.control.OperatorCommand;
import io.pgsoak.run.control.StopSignal;
import io.pgsoak.store.RunWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A resumed run's wait for its target, in which an operator can still add a note. */
final class TargetWait {
    private static final Logger LOG = LoggerFactory.getLogger(TargetWait.class);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final int POLLS_BETWEEN_ATTEMPTS = 20;

    private final SoakRun.Context context;
    private final Run run;
    private @Nullable Instant since;

    private String said = "";

    TargetWait(SoakRun.Context context, Run run) {
        this.context = context;
        this.run = run;
    }

    /** When the target was first found not to be there. */
    @Nullable
    Instant since() {
        return since;
    }

    /** Waits until it is time for the next attempt. */
    void after(SoakException failure, StopSignal stop) throws InterruptedException {
        if (!failure.problem().equals(said)) {
            LOG.warn("{} Run {} waits for the target.", failure.problem(), run.id());
        }
        said = failure.problem();
        since = requireNonNullElse(since, Instant.now());
        context.progress().waiting("Waiting for the target. " + said);
        context.controls().open(run.id(), false);
        for (int poll = 0; poll < POLLS_BETWEEN_ATTEMPTS; poll++) {
            context.controls().serve(this::execute);
            stop.sleep(POLL);
        }
    }

    private Event execute(OperatorCommand command) {
        if (!(command instanceof OperatorCommand.Note)) {
            throw new Controls.Refused("The run waits for its target, and can only be stopped. " + said);
        }
        Event event =
                command.toEvent(LoadControlState.initial(null), Instant.now().truncatedTo(ChronoUnit.MILLIS));
        try (RunWriter writer = context.store().writer(run.id())) {
            writer.append(List.of(EngineOutput.of(event)));
        } catch (SoakException e) {
            throw new Controls.Refused(e.problem());
        }

        return event;
    }
}
