package io.pgsoak.diagnosis.projection;

import static io.pgsoak.diagnosis.projection.VacuumSetting.*;

import io.pgsoak.model.IdKind;
import io.pgsoak.model.ServerSettings;
import java.util.Map;

/** The settings in force for one table: its own options, and else the server's. */
@SuppressWarnings("EnumOrdinal") // They are looked up millions of times, and so kept in an array.
final class VacuumSettings {
    private static final double MAX_WORK_MEMORY_BEFORE_17 = 0x1p30;

    final int major;
    /** A table with a cost limit or a delay of its own takes no part in the shared budget. */
    final boolean hasOwnBudget;

    private final double[] values;

    private VacuumSettings(int major, boolean hasOwnBudget, double[] values) {
        this.major = major;
        this.hasOwnBudget = hasOwnBudget;
        this.values = values;
    }

    static VacuumSettings of(ServerSettings server) {
        double[] values = new double[VacuumSetting.values().length];
        for (VacuumSetting setting : VacuumSetting.values()) {
            values[setting.ordinal()] =
                    setting.parse(server.text(setting.label())).orElse(setting.stock);
        }
        // From version 18 there may be fewer slots than workers.
        int workers = AUTOVACUUM_MAX_WORKERS.ordinal();
        values[workers] = Math.min(values[workers], server.number("autovacuum_worker_slots", Double.MAX_VALUE));
        if (server.text("track_counts").equals("off")) {
            values[AUTOVACUUM.ordinal()] = 0;
        }
        return new VacuumSettings(server.major(), false, values);
    }

    /** Takes a table's options, without the prefix of a TOAST table's. */
    VacuumSettings with(Map<String, String> options) {
        if (options.isEmpty()) {
            return this;
        }
        double[] own = values.clone();
        for (VacuumSetting setting : VacuumSetting.values()) {
            String text = options.get(setting.label());
            double value = text == null ? Double.NaN : setting.parse(text).orElse(Double.NaN);
            if (setting.of != Of.SERVER && !Double.isNaN(value)) {
                boolean onlyLower = setting.label().endsWith("_freeze_max_age");
                own[setting.ordinal()] = onlyLower ? Math.min(value, get(setting)) : value;
            }
        }
        return new VacuumSettings(
                major,
                options.containsKey(AUTOVACUUM_VACUUM_COST_LIMIT.label())
                        || options.containsKey(AUTOVACUUM_VACUUM_COST_DELAY.label()),
                own);
    }

    double get(VacuumSetting setting) {
        return values[setting.ordinal()];
    }

    boolean isEnabled() {
        return get(AUTOVACUUM) > 0 && get(AUTOVACUUM_ENABLED) > 0;
    }

    /** The dead rows at which a vacuum is due. */
    double deadThreshold(double rows) {
        double threshold = get(AUTOVACUUM_VACUUM_THRESHOLD) + get(AUTOVACUUM_VACUUM_SCALE_FACTOR) * rows;
        double most = get(AUTOVACUUM_VACUUM_MAX_THRESHOLD);
        return most < 0 ? threshold : Math.min(most, threshold);
    }

    /** The inserts at which one is. From version 18, only the rows that are not frozen count. */
    double insertThreshold(double rows, double unfrozenRows) {
        double base = get(AUTOVACUUM_VACUUM_INSERT_THRESHOLD);
        return base < 0
                ? Double.POSITIVE_INFINITY
                : base + get(AUTOVACUUM_VACUUM_INSERT_SCALE_FACTOR) * (major >= 18 ? unfrozenRows : rows);
    }

    double analyzeThreshold(double rows) {
        return get(AUTOVACUUM_ANALYZE_THRESHOLD) + get(AUTOVACUUM_ANALYZE_SCALE_FACTOR) * rows;
    }

    double costLimit() {
        double limit = get(AUTOVACUUM_VACUUM_COST_LIMIT);
        return limit > 0 ? limit : get(VACUUM_COST_LIMIT);
    }

    double costDelay() {
        return orElse(AUTOVACUUM_VACUUM_COST_DELAY, VACUUM_COST_DELAY);
    }

    /** The units of cost that may be spent in a second of sleep; infinite without a delay. */
    double budget() {
        return costLimit() / costDelay();
    }

    /** In bytes. */
    double workMemory() {
        return orElse(AUTOVACUUM_WORK_MEM, MAINTENANCE_WORK_MEM);
    }

    /** How many dead rows fit into vacuum's memory. From version 17 it packs them far tighter. */
    double deadRowsInMemory() {
        double bytes = workMemory();
        return major >= 17 ? bytes / 2 : Math.min(MAX_WORK_MEMORY_BEFORE_17, Math.max(0x1p20, bytes)) / 6;
    }

    /** The age at which a table is vacuumed whether or not anything else asks for that. */
    double freezeMaxAge(IdKind ids) {
        return get(ids == IdKind.TRANSACTION ? AUTOVACUUM_FREEZE_MAX_AGE : AUTOVACUUM_MULTIXACT_FREEZE_MAX_AGE);
    }

    /** The age from which any vacuum reads every page that is not frozen. */
    double freezeTableAge(IdKind ids) {
        return Math.min(
                0.95 * freezeMaxAge(ids),
                ids == IdKind.TRANSACTION
                        ? orElse(AUTOVACUUM_FREEZE_TABLE_AGE, VACUUM_FREEZE_TABLE_AGE)
                        : orElse(AUTOVACUUM_MULTIXACT_FREEZE_TABLE_AGE, VACUUM_MULTIXACT_FREEZE_TABLE_AGE));
    }

    /** The age of the rows that a freeze leaves. */
    double freezeMinAge(IdKind ids) {
        return Math.min(
                0.5 * freezeMaxAge(ids),
                ids == IdKind.TRANSACTION
                        ? orElse(AUTOVACUUM_FREEZE_MIN_AGE, VACUUM_FREEZE_MIN_AGE)
                        : orElse(AUTOVACUUM_MULTIXACT_FREEZE_MIN_AGE, VACUUM_MULTIXACT_FREEZE_MIN_AGE));
    }

    private double orElse(VacuumSetting setting, VacuumSetting other) {
        return get(setting) < 0 ? get(other) : get(setting);
    }
}
