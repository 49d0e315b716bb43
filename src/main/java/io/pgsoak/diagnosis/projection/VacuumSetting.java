package io.pgsoak.diagnosis.projection;

import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.ServerSettings;
import java.time.Duration;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import java.util.regex.Pattern;

/**
 * The settings that the model goes by, with PostgreSQL's defaults and limits. Times are in seconds, sizes in bytes, and
 * on is 1.
 */
enum VacuumSetting implements Labelled {
    AUTOVACUUM(Of.SERVER, Unit.SWITCH, 1, 0, 1),
    AUTOVACUUM_ENABLED(Of.TABLE, Unit.SWITCH, 1, 0, 1),
    AUTOVACUUM_NAPTIME(Of.SERVER, Unit.SECONDS, 60, 1, 2_147_483),
    AUTOVACUUM_MAX_WORKERS(Of.SERVER, Unit.NONE, 3, 1, 262_143),
    AUTOVACUUM_WORK_MEM(Of.SERVER, Unit.KILOBYTES, -1, -1, 0x1p41),
    MAINTENANCE_WORK_MEM(Of.SERVER, Unit.KILOBYTES, 0x1p26, 0x1p16, 0x1p41),
    AUTOVACUUM_VACUUM_THRESHOLD(Of.BOTH, Unit.NONE, 50, 0, Integer.MAX_VALUE),
    AUTOVACUUM_VACUUM_SCALE_FACTOR(Of.BOTH, Unit.NONE, 0.2, 0, 100),
    /** From version 18. */
    AUTOVACUUM_VACUUM_MAX_THRESHOLD(Of.BOTH, Unit.NONE, -1, -1, Integer.MAX_VALUE),
    AUTOVACUUM_VACUUM_INSERT_THRESHOLD(Of.BOTH, Unit.NONE, 1000, -1, Integer.MAX_VALUE),
    AUTOVACUUM_VACUUM_INSERT_SCALE_FACTOR(Of.BOTH, Unit.NONE, 0.2, 0, 100),
    AUTOVACUUM_ANALYZE_THRESHOLD(Of.BOTH, Unit.NONE, 50, 0, Integer.MAX_VALUE),
    AUTOVACUUM_ANALYZE_SCALE_FACTOR(Of.BOTH, Unit.NONE, 0.1, 0, 100),
    AUTOVACUUM_VACUUM_COST_LIMIT(Of.BOTH, Unit.NONE, -1, -1, 10_000),
    AUTOVACUUM_VACUUM_COST_DELAY(Of.BOTH, Unit.MILLISECONDS, 0.002, -1, 0.1),
    VACUUM_COST_LIMIT(Of.SERVER, Unit.NONE, 200, 1, 10_000),
    VACUUM_COST_DELAY(Of.SERVER, Unit.MILLISECONDS, 0, 0, 0.1),
    VACUUM_COST_PAGE_HIT(Of.SERVER, Unit.NONE, 1, 0, 10_000),
    VACUUM_COST_PAGE_MISS(Of.SERVER, Unit.NONE, 2, 0, 10_000),
    VACUUM_COST_PAGE_DIRTY(Of.SERVER, Unit.NONE, 20, 0, 10_000),
    AUTOVACUUM_FREEZE_MAX_AGE(Of.BOTH, Unit.NONE, 2e8, 1e5, 2e9),
    AUTOVACUUM_MULTIXACT_FREEZE_MAX_AGE(Of.BOTH, Unit.NONE, 4e8, 1e4, 2e9),
    VACUUM_FREEZE_MIN_AGE(Of.SERVER, Unit.NONE, 5e7, 0, 1e9),
    AUTOVACUUM_FREEZE_MIN_AGE(Of.TABLE, Unit.NONE, -1, 0, 1e9),
    VACUUM_FREEZE_TABLE_AGE(Of.SERVER, Unit.NONE, 1.5e8, 0, 2e9),
    AUTOVACUUM_FREEZE_TABLE_AGE(Of.TABLE, Unit.NONE, -1, 0, 2e9),
    VACUUM_MULTIXACT_FREEZE_MIN_AGE(Of.SERVER, Unit.NONE, 5e6, 0, 1e9),
    AUTOVACUUM_MULTIXACT_FREEZE_MIN_AGE(Of.TABLE, Unit.NONE, -1, 0, 1e9),
    VACUUM_MULTIXACT_FREEZE_TABLE_AGE(Of.SERVER, Unit.NONE, 1.5e8, 0, 2e9),
    AUTOVACUUM_MULTIXACT_FREEZE_TABLE_AGE(Of.TABLE, Unit.NONE, -1, 0, 2e9),
    /** From version 14. */
    VACUUM_FAILSAFE_AGE(Of.SERVER, Unit.NONE, Double.POSITIVE_INFINITY, 0, 2.1e9),
    CHECKPOINT_TIMEOUT(Of.SERVER, Unit.SECONDS, 300, 30, 86_400),
    MAX_WAL_SIZE(Of.SERVER, Unit.MEGABYTES, 0x1p30, 0x1p21, 0x1p51),
    SHARED_BUFFERS(Of.SERVER, Unit.PAGES, 0x1p27, 0x1p17, 0x1p43),
    DEFAULT_STATISTICS_TARGET(Of.SERVER, Unit.NONE, 100, 1, 10_000);

    /** Whether it is a setting of the server, an option of a table, or both. */
    enum Of {
        SERVER,
        TABLE,
        BOTH
    }

    /** What a number counts that has no unit after it. */
    enum Unit {
        NONE(""),
        SWITCH(""),
        SECONDS("s"),
        MILLISECONDS("ms"),
        KILOBYTES("kB"),
        MEGABYTES("MB"),
        PAGES("kB");

        final String suffix;

        Unit(String suffix) {
            this.suffix = suffix;
        }
    }

    private static final Pattern ON = Pattern.compile("(?i)on|1|y|ye|yes|t|tr|tru|true");

    final Of of;
    final Unit unit;
    final double stock;
    final double min;
    final double max;

    VacuumSetting(Of of, Unit unit, double stock, double min, double max) {
        this.of = of;
        this.unit = unit;
        this.stock = stock;
        this.min = min;
        this.max = max;
    }

    /** Its values, for a message. */
    String allowed() {
        DoubleFunction<String> words = switch (unit) {
            case NONE, SWITCH -> Format::number;
            case SECONDS, MILLISECONDS -> seconds -> Format.duration(Duration.ofMillis(Math.round(1000 * seconds)));
            case KILOBYTES, MEGABYTES, PAGES -> Format::bytes;
        };
        return unit == Unit.SWITCH
                ? "on or off"
                : (min < 0 ? "-1, or " : "") + "from " + words.apply(Math.max(0, min)) + " to " + words.apply(max);
    }

    /** A value as PostgreSQL reads it; empty if it would refuse it. */
    OptionalDouble parse(String text) {
        if (unit == Unit.SWITCH) {
            return ServerSettings.isOff(text)
                    ? OptionalDouble.of(0)
                    : ON.matcher(text).matches() ? OptionalDouble.of(1) : OptionalDouble.empty();
        }
        String given = text.replaceAll(".*[0-9.] *", "");
        boolean fits = given.isEmpty() || (unit != Unit.NONE && given.endsWith("B") == unit.suffix.endsWith("B"));
        double value = ServerSettings.quantity(given.isEmpty() ? text + unit.suffix : text)
                * (given.isEmpty() && unit == Unit.PAGES ? 8 : 1);
        if (fits && text.equals("-1") && min < 0) {
            return OptionalDouble.of(-1);
        }
        return fits && value >= Math.max(0, min) && value <= max ? OptionalDouble.of(value) : OptionalDouble.empty();
    }
}
