package io.pgsoak.sample.space;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import io.pgsoak.diagnosis.stats.CompactSizeEstimator;
import io.pgsoak.model.Metric;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.SqlStates;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Measures tables and their indexes, those that have gone longest without first, within a budget of pages. */
public final class BloatSampler extends Sampler {
    private static final Logger LOG = LoggerFactory.getLogger(BloatSampler.class);

    /** A table that keeps changing is measured this often, if the budget allows. */
    private static final Duration PERIOD = Duration.ofMinutes(1);

    /** One that seems unchanged may not be: a standby counts no writes, and a grant may have come. */
    private static final Duration IDLE_PERIOD = Duration.ofMinutes(30);

    /** The budget saves up for this long, and the first and the last sample of a run may each spend as much. */
    private static final Duration SAVINGS = Duration.ofMinutes(3);

    /** A table is measured out of turn once it has this many times the rows, and this many bytes more. */
    private static final double MAX_ROW_GROWTH = 1.2;

    private static final long MIN_UNMEASURED_BYTES = 1 << 20;

    private static final Duration MAX_TURN = Duration.ofMillis(300);
    private static final Duration MAX_SETTLING = Duration.ofSeconds(5);

    /** What the catalog queries for a table are charged, so that thousands of tiny tables are paced too. */
    private static final int OVERHEAD_PAGES = 20;
    /** Beyond this many, a table without series of its own is charged more, in proportion. */
    private static final int FEW_RELATIONS = 500;
    /** Choosing among thousands costs as much as measuring one. The budget saves up meanwhile. */
    private static final Duration REST_FOR_EACH = Duration.ofMillis(1);

    private final RelationRegistry registry;
    private final double pagesPerSecond;
    private double allowance;
    private double spentPages;
    private double crowding = 1;
    private @Nullable Instant creditedAt;

    public BloatSampler(RelationRegistry registry, long bytesPerSecond) {
        super("bloat");
        this.registry = registry;
        this.pagesPerSecond = (double) bytesPerSecond / CompactSizeEstimator.PAGE_BYTES;
    }

    @Override
    public void settle(SamplerConnection connection, Readings readings) {
        allowance = savings();
        measure(connection, readings, Duration.ZERO, MAX_SETTLING);
        allowance = Math.min(0, allowance);
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        Instant now = readings.now();
        allowance = Math.min(
                savings(),
                allowance
                        + pagesPerSecond
                                * (double) Duration.between(requireNonNullElse(creditedAt, now), now)
                                        .toMillis()
                                / 1000);
        creditedAt = now;
        readings.add(Metric.SAMPLING_READ_BYTES.of(), spentPages * CompactSizeEstimator.PAGE_BYTES);
        if (pagesPerSecond == 0) {
            readings.unavailable("Bloat", "Set sampling.bloatBudget above 0.");
        }
        // Version 13 cannot scan a range of pages, and its way around that costs several times the CPU.
        measure(connection, readings, connection.major() < 14 ? PERIOD.multipliedBy(4) : PERIOD, MAX_TURN);
    }

    private double savings() {
        return pagesPerSecond * (double) SAVINGS.toSeconds();
    }

    /** A table is begun while any allowance is left, and what it overdraws is paid back before the next. */
    private void measure(SamplerConnection connection, Readings readings, Duration period, Duration longest) {
        Instant deadline = readings.now().plus(longest);
        for (Relation table : allowance > 0 ? due(readings.now(), period) : List.<Relation>of()) {
            if (allowance <= 0 || readings.now().isAfter(deadline)) {
                break;
            }
            synchronized (registry) {
                table.triedAt = readings.now();
                table.changedSinceTried = false;
            }
            BloatMeasurement measurement = new BloatMeasurement(connection, readings, table.oid, savings());
            try {
                measurement.run();
            } catch (JdbiException e) {
                giveUp(table, e, readings);
            } finally {
                registry.measured(table, measurement.measurements(), readings.now());
                double charged =
                        measurement.pagesRead() + OVERHEAD_PAGES * (table.followed || period.isZero() ? 1 : crowding);
                allowance -= charged;
                spentPages += charged;
            }
        }
    }

    /** A table that is locked, dropped or rebuilt under the measurement is tried again in its time. */
    private void giveUp(Relation table, JdbiException error, Readings readings) {
        synchronized (registry) {
            table.changedSinceTried = true;
        }
        if (SqlStates.isConnectionLoss(error)) {
            throw error;
        }
        LOG.debug("Cannot measure the table with OID {}: {}.", table.oid, Failures.describe(error));
        if (SqlStates.of(error).equals(SqlStates.CANCELED)) {
            readings.unavailable(
                    "Bloat of some tables, at times",
                    "Reading a thousand of their pages took longer than the samplers' statement timeout.");
        }
    }

    private List<Relation> due(Instant now, Duration period) {
        synchronized (registry) {
            List<Relation> watched = registry.watched();
            crowding = Math.max(1, (double) watched.size() / FEW_RELATIONS);
            rest(Comparators.min(REST_FOR_EACH.multipliedBy(watched.size()), PERIOD.dividedBy(2)));
            return watched.stream()
                    .filter(table -> table.isTable() && !table.locked)
                    .filter(table -> isDue(table, now, period))
                    .collect(Comparators.greatest(
                            1 + (int) (allowance / OVERHEAD_PAGES),
                            Comparator.comparingDouble(table -> urgency(table, now))));
        }
    }

    private static boolean isDue(Relation table, Instant now, Duration period) {
        if (table.triedAt == null) {
            return true;
        }
        // New rows may be far wider than those that were measured, and would then look like bloat.
        boolean outgrown = table.measurement != null
                && table.rows > MAX_ROW_GROWTH * table.measurement.rows()
                && (table.measurement.rows() == 0
                        || table.bytes - table.measurement.liveBytes() > MIN_UNMEASURED_BYTES);
        boolean changed = table.changedSinceTried || table.row.number("dead") == null;
        return outgrown || !table.triedAt.plus(changed ? period : IDLE_PERIOD).isAfter(now);
    }

    /** Large tables matter most, but every table's turn comes. */
    private static double urgency(Relation table, Instant now) {
        double waitedSeconds = table.triedAt == null
                ? (double) IDLE_PERIOD.toSeconds()
                : (double) Duration.between(table.triedAt, now).toSeconds() + 1;
        return waitedSeconds * Math.sqrt((double) table.bytes + 1);
    }
}
