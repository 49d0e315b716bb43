package io.pgsoak.run;

import io.pgsoak.model.Event;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.run.control.Controls;
import io.pgsoak.run.control.StopSignal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** An operator's command to stop that comes before the load or after it, when no tick would carry it out. */
final class OperatorStop {
    private final StopSignal stop;
    private volatile boolean ordered;

    /** Takes such commands from now on, and what to answer them with. */
    OperatorStop(SoakRun.Context context, @Nullable String runId, String answer) {
        stop = context.stop().child();
        context.controls()
                .stopWith(new Controls.Stopper(
                        runId,
                        () -> {
                            ordered = true;

                            return Event.of(
                                    Event.Kind.STOP_ORDERED,
                                    Instant.now().truncatedTo(ChronoUnit.MILLIS),
                                    LoadControlState.OPERATOR,
                                    answer);
                        },
                        stop::request));
    }

    /** Requested by the command, or by a signal. */
    StopSignal stop() {
        return stop;
    }

    boolean isRequestedByOperator() {
        return ordered;
    }
}
