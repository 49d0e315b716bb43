package io.pgsoak.diagnosis.vacuum;

import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.ServerSettings;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Every autovacuum worker is at work on other tables. */
final class WorkersBusy {
    private static final double BUSY_SHARE = 0.75;

    private WorkersBusy() {}

    static Optional<Explanation> explain(VacuumBacklog backlog) {
        DetectorContext context = backlog.context();
        double most = context.series(Metric.AUTOVACUUM_MAX_WORKERS.of()).last().orElse(Double.POSITIVE_INFINITY);
        double busy = Arrays.stream(
                        context.series(Metric.AUTOVACUUM_WORKERS.of()).between(backlog.from(), context.now()))
                .map(workers -> workers >= most ? 1 : 0)
                .average()
                .orElse(0);
        if (backlog.sign() != VacuumBacklog.Sign.UNSERVED || busy < BUSY_SHARE) {
            return Optional.empty();
        }
        List<String> served = context.recent().subjects(Metric.VACUUM_ELAPSED_SECONDS).stream()
                .filter(table ->
                        context.level(Metric.VACUUM_ELAPSED_SECONDS.of(table)).isPresent())
                .toList();
        ServerSettings settings = backlog.settings();
        return Optional.of(new Explanation(
                Cause.WORKERS_BUSY,
                Explanation.Blame.SERVER,
                (most == 1 ? "The only worker was" : "All " + Format.number(most) + " workers were") + " busy in "
                        + Format.percent(busy) + " of the samples"
                        + (served.isEmpty() ? "." : ", with " + Format.list(served) + "."),
                "Raise " + settings.now("autovacuum_max_workers")
                        + (settings.major() >= 18
                                ? ", which a reload does up to " + settings.now("autovacuum_worker_slots")
                                : ", which takes a restart")
                        + ". The workers share one cost limit, so raise autovacuum_vacuum_cost_limit with it."));
    }
}
