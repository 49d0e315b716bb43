package io.pgsoak.detect.vacuum.cause;

import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Scene;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.fact.Settings;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Every autovacuum worker is at work on other tables. */
final class WorkersBusy {
    private static final double BUSY_SHARE = 0.75;

    private WorkersBusy() {}

    static Optional<Explanation> explain(Backlog backlog) {
        Scene scene = backlog.scene();
        double most = scene.series(Metric.AUTOVACUUM_MAX_WORKERS.of()).last().orElse(Double.POSITIVE_INFINITY);
        double busy = Arrays.stream(scene.series(Metric.AUTOVACUUM_WORKERS.of()).between(backlog.from(), scene.now()))
                .map(workers -> workers >= most ? 1 : 0)
                .average()
                .orElse(0);
        if (backlog.sign() != Backlog.Sign.UNSERVED || busy < BUSY_SHARE) {
            return Optional.empty();
        }
        List<String> served = scene.recent().subjects(Metric.VACUUM_ELAPSED_SECONDS).stream()
                .filter(table ->
                        scene.level(Metric.VACUUM_ELAPSED_SECONDS.of(table)).isPresent())
                .toList();
        Settings settings = backlog.settings();
        return Optional.of(new Explanation(
                Cause.WORKERS_BUSY,
                Explanation.Blame.SERVER,
                (most == 1 ? "The only worker was" : "All " + Words.number(most) + " workers were") + " busy in "
                        + Words.percent(busy) + " of the samples"
                        + (served.isEmpty() ? "." : ", with " + Words.list(served) + "."),
                "Raise " + settings.now("autovacuum_max_workers")
                        + (settings.major() >= 18
                                ? ", which a reload does up to " + settings.now("autovacuum_worker_slots")
                                : ", which takes a restart")
                        + ". The workers share one cost limit, so raise autovacuum_vacuum_cost_limit with it."));
    }
}
