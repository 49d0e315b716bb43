package io.pgsoak.diagnosis.vacuum;

import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.SettingAdvice;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.RelationNames;
import io.pgsoak.model.ServerSettings;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The causes that lie in how autovacuum decides whether and when to start on a table. */
final class NotStartedCauses {
    private static final String SCALE = "autovacuum_vacuum_scale_factor";
    private static final String BASE = "autovacuum_vacuum_threshold";
    private static final double LARGE_TABLE_ROWS = 1e8;
    private static final double STOCK_WORKERS = 3;
    private static final double BUSY_SHARE = 0.75;

    private NotStartedCauses() {}

    /** Autovacuum is switched off, for the server or for the table. */
    static Optional<Explanation> autovacuumDisabled(VacuumBacklog backlog) {
        if (backlog.sign() == VacuumBacklog.Sign.SLOW) {
            return Optional.empty();
        }
        for (String setting : List.of("autovacuum", "track_counts")) {
            if (backlog.settings().text(setting).equals("off")) {
                return Optional.of(new Explanation(
                        Cause.AUTOVACUUM_DISABLED,
                        Explanation.Blame.SERVER,
                        "The server has " + setting + " = off.",
                        SettingAdvice.of(backlog.settings(), setting, "on")));
            }
        }
        String name = backlog.optionName("autovacuum_enabled");
        String option = backlog.option("autovacuum_enabled");
        return ServerSettings.isOff(option)
                ? Optional.of(new Explanation(
                        Cause.AUTOVACUUM_DISABLED,
                        Explanation.Blame.TABLE,
                        "The table has " + name + " = " + option + ".",
                        VacuumAdvice.alterTable(backlog, "RESET (" + name + ")")))
                : Optional.empty();
    }

    /** Each reset of the statistics zeroes the count of dead rows, so that it never reaches the vacuum threshold. */
    static Optional<Explanation> statisticsReset(VacuumBacklog backlog) {
        return backlog.sign() == VacuumBacklog.Sign.UNCOUNTED
                ? Optional.of(new Explanation(
                        Cause.STATISTICS_RESET,
                        Explanation.Blame.SERVER,
                        "The statistics keep being reset, which zeroes the count that autovacuum goes by.",
                        "Stop the job that calls pg_stat_reset(), and have monitoring take differences instead. Then run VACUUM "
                                + RelationNames.ownerOf(backlog.table()) + ";"))
                : Optional.empty();
    }

    /** The vacuum threshold is so high that the table is mostly bloat before autovacuum is due. */
    static Optional<Explanation> thresholdTooHigh(VacuumBacklog backlog) {
        if (backlog.sign() != VacuumBacklog.Sign.UNTRIGGERED) {
            return Optional.empty();
        }
        boolean own = backlog.hasOption(SCALE) || backlog.hasOption(BASE);
        Map<String, String> values = Map.of(SCALE, "0.1", BASE, "50");
        String advice = own ? VacuumAdvice.ofTable(backlog, values) : VacuumAdvice.ofServer(backlog, values);
        return Optional.of(new Explanation(
                Cause.THRESHOLD_TOO_HIGH,
                own ? Explanation.Blame.TABLE : Explanation.Blame.SERVER,
                "Vacuum is not due, since the " + (own ? "table" : "server") + " has " + backlog.optionName(SCALE)
                        + " = " + backlog.option(SCALE) + " and " + backlog.optionName(BASE) + " = "
                        + backlog.option(BASE) + ".",
                (backlog.settings().major() >= 18 && backlog.last(Metric.LIVE_ROWS) > LARGE_TABLE_ROWS
                                ? backlog.settings().now("autovacuum_vacuum_max_threshold")
                                        + " caps the vacuum threshold of large tables. "
                                : "")
                        + advice));
    }

    /** Autovacuum has not looked at the database since the table fell due. */
    static Optional<Explanation> naptimeTooLong(VacuumBacklog backlog) {
        double naptime = backlog.context()
                .series(Metric.AUTOVACUUM_NAPTIME_SECONDS.of())
                .last()
                .orElse(0);
        if (backlog.sign() != VacuumBacklog.Sign.UNSERVED
                || naptime < 0.9 * (double) backlog.span().toSeconds()) {
            return Optional.empty();
        }
        return Optional.of(new Explanation(
                Cause.NAPTIME_TOO_LONG,
                Explanation.Blame.SERVER,
                "Autovacuum looks at the database only every " + Format.seconds(naptime) + ".",
                SettingAdvice.of(backlog.settings(), "autovacuum_naptime", "1min")));
    }

    /** Every autovacuum worker is at work on other tables. */
    static Optional<Explanation> workersBusy(VacuumBacklog backlog) {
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
        return Optional.of(new Explanation(
                Cause.WORKERS_BUSY,
                Explanation.Blame.SERVER,
                (most == 1 ? "The only worker was" : "All " + Format.number(most) + " workers were") + " busy in "
                        + Format.percent(busy) + " of the samples"
                        + (served.isEmpty() ? "." : ", with " + Format.list(served) + "."),
                "The workers share one cost limit, so raise autovacuum_vacuum_cost_limit with their number. "
                        + SettingAdvice.of(
                                backlog.settings(),
                                "autovacuum_max_workers",
                                Long.toString(Math.round(Math.max(STOCK_WORKERS, 2 * most))))));
    }
}
