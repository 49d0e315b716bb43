package io.pgsoak.run;

import io.pgsoak.load.driver.LoadDriver;
import io.pgsoak.load.workload.Stage;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.LoadStep;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the load through its steps. Each gets an even share of the time that is left when it begins, so that one which ends
 * early or late moves the others and not the end of the run. The last gets all the rest.
 */
final class StepSequencer {
    private final LoadDriver driver;
    private final List<Stage> stages;
    private final long secondsBefore;
    private final @Nullable Duration length;
    private final Consumer<Event> sink;
    private @Nullable LoadStep step;

    /** Takes where a resumed run stands: its step, the load that it has done, and the load that is left. */
    StepSequencer(
            LoadDriver driver,
            @Nullable LoadStep step,
            Duration elapsed,
            @Nullable Duration length,
            Consumer<Event> sink) {
        this.driver = driver;
        this.stages = driver.stages();
        this.step = step;
        this.secondsBefore = elapsed.toSeconds();
        this.length = length;
        this.sink = sink;
    }

    /** To be called before each second of load, with the number of those since the load began or was resumed. */
    void before(Instant second, long done) {
        long elapsed = secondsBefore + done;
        int number = step == null ? 0 : step.number();
        if (done == 0 && number > 0) {
            driver.enter(number - 1);
        }
        if (number >= stages.size() || (step != null && !isOver(step, elapsed))) {
            return;
        }
        Stage stage = stages.get(number);
        Long planned = plan(stage, stages.size() - number, done);
        step = new LoadStep(number + 1, stage.name(), second, elapsed, planned, stage.isUntimed(), stage.pace());
        driver.enter(number);
        sink.accept(step.toEvent("Step " + (number + 1) + " of " + stages.size() + ", " + stage.name() + ", begins: "
                + stage.description() + (planned == null ? "" : ", for up to " + Format.seconds(planned.doubleValue()))
                + "."));
    }

    private boolean isOver(LoadStep present, long elapsed) {
        Long planned = present.plannedSeconds();
        return driver.isThrough() || (planned != null && elapsed >= present.fromSecond() + planned);
    }

    private @Nullable Long plan(Stage stage, int stagesLeft, long done) {
        Duration longest = stage.longest();
        if (longest == null || stagesLeft == 1) {
            return null;
        }
        long share = length == null ? Long.MAX_VALUE : (length.toSeconds() - done) / stagesLeft;
        return Math.max(1, Math.min(longest.toSeconds(), share));
    }
}
