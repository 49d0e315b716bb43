package io.pgsoak.run;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.config.Config;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Run;
import io.pgsoak.report.Json;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which run is to be done, going by the history. */
public final class RunSelector {
    private static final Logger LOG = LoggerFactory.getLogger(RunSelector.class);

    private RunSelector() {}

    /** The run on this target that has not ended. */
    public static Optional<SoakRun> unfinished(Config config, SoakRun.Context context) {
        for (Run run : context.store().runs(1)) {
            JsonNode stored = Json.read(run.setup().configuration());
            if (run.state() == Run.State.RUNNING && config.hasTargetOf(stored)) {
                if (!config.asksFor(stored)) {
                    LOG.info("Run {} is unfinished, and goes on with the load that it began with.", run.id());
                }
                return Optional.of(SoakRun.resuming(run, config.resuming(stored), context));
            }
        }
        return Optional.empty();
    }

    /**
     * What a daemon is to do: go on with the unfinished run, or start the configured one unless that has been done, or
     * was stopped by an operator, by the guard or for a broken limit.
     */
    public static Optional<SoakRun> due(Config config, SoakRun.Context context) {
        return unfinished(config, context).or(() -> {
            for (Run run : context.store().runsEverMade()) {
                if (run.isSettled() && config.asksFor(Json.read(run.setup().configuration()))) {
                    LOG.info(
                            "Run {}{} has already done what is configured, and is {}. To repeat it, use 'pgsoak start'.",
                            run.id(),
                            context.store().read(run.id(), RunHistory::run).isEmpty() ? ", since deleted," : "",
                            run.state().label());
                    return Optional.empty();
                }
            }
            return Optional.of(SoakRun.fresh(config, context));
        });
    }
}
