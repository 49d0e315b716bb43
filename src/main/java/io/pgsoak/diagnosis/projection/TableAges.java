package io.pgsoak.diagnosis.projection;

import static io.pgsoak.diagnosis.stats.WraparoundForecaster.LAST_AGE;

import io.pgsoak.model.IdKind;
import org.jspecify.annotations.Nullable;

/** The age of a simulated table's oldest transaction id and multixact id. */
@SuppressWarnings("EnumOrdinal") // They are looked up millions of times, and so kept in arrays.
final class TableAges {
    private static final IdKind[] KINDS = IdKind.values();

    private final VacuumSettings settings;
    private final boolean written;
    private final double[] paces = new double[KINDS.length];
    /** As they would have been at the time 0. */
    private final double[] ages = new double[KINDS.length];

    private double frozenAt = Double.NEGATIVE_INFINITY;
    private boolean overdue;
    /** When the server has run out of ids because of it; infinite if it has not. */
    private double stoppedAt = Double.POSITIVE_INFINITY;

    TableAges(TableModel table, ServerModel server, VacuumSettings settings) {
        this.settings = settings;
        written = table.writes().any();
        for (IdKind ids : KINDS) {
            paces[ids.ordinal()] = server.rate() * server.idsPerSecond().getOrDefault(ids, 0.0);
            ages[ids.ordinal()] = table.ages().getOrDefault(ids, 0.0);
            overdue |= age(ids, 0) > settings.freezeMaxAge(ids);
        }
    }

    /** Whether it is due for a vacuum to prevent wraparound. */
    boolean mustFreeze(double now) {
        for (int i = 0; i < KINDS.length && !overdue; i++) {
            double over = age(KINDS[i], now) - settings.freezeMaxAge(KINDS[i]);
            if (over > 0) {
                // The real launcher would have seen it within a nap, however long the simulation's steps are.
                ages[i] -= over;
                overdue = true;
            }
        }
        return overdue;
    }

    /** The kind of id for which a vacuum that begins now reads all that is not frozen; null if it does not. */
    @Nullable
    IdKind freezing(double now) {
        mustFreeze(now);
        for (IdKind ids : KINDS) {
            if (age(ids, now) > settings.freezeTableAge(ids)) {
                return ids;
            }
        }
        return null;
    }

    void freeze(double began, double now) {
        stoppedAt = stoppedAt(now);
        for (IdKind ids : KINDS) {
            // From version 15 a table that is wholly frozen is as young as the vacuum.
            double left = written || settings.major < 15 ? settings.freezeMinAge(ids) : 0;
            ages[ids.ordinal()] = Math.min(age(ids, began), left) - paces[ids.ordinal()] * began;
        }
        frozenAt = began;
        overdue = false;
    }

    /** How far back the writes go that are not frozen. Before the first freeze, no page is known to be. */
    double unfrozenSeconds(double now) {
        IdKind ids = IdKind.TRANSACTION;
        return now - frozenAt + Math.min(1e12, settings.freezeMinAge(ids) / Math.max(1e-9, paces[ids.ordinal()]));
    }

    /** When it reaches an age, unless it is frozen first. */
    double timeOf(double age) {
        double first = Double.POSITIVE_INFINITY;
        for (int i = 0; i < KINDS.length; i++) {
            first = paces[i] > 0 ? Math.min(first, (age - ages[i]) / paces[i]) : first;
        }
        return first;
    }

    double stoppedAt(double now) {
        double last = mustFreeze(now) ? timeOf(LAST_AGE) : Double.POSITIVE_INFINITY;
        return Math.min(stoppedAt, last <= now ? last : Double.POSITIVE_INFINITY);
    }

    private double age(IdKind ids, double now) {
        return ages[ids.ordinal()] + paces[ids.ordinal()] * now;
    }
}
