package io.pgsoak.capture.data;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import com.google.common.math.LongMath;
import io.pgsoak.capture.source.ColumnProfile;
import io.pgsoak.capture.source.SourceTable;
import io.pgsoak.postgres.Sql;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A column of the twin: a value of its type for each id, which counts from 1. Other ids give other values, while there are any. */
public record TwinColumn(
        SourceTable.Column source, ColumnRules rules, ColumnProfile profile, int salt, TwinColumn.Timing timing) {
    private static final double IN_INT4 = 2e9;
    private static final int LOW_VALUES = 10_000;
    /** A code of up to so many characters needs more digits than sixteen. */
    private static final int TINY_TEXT = 4;
    /** Text below this length is too short to differ by chance. */
    private static final int SHORT_TEXT = 16;
    /** A value of this many bytes goes to TOAST. */
    private static final int TOASTED = 2000;

    /** When the last row was made, and over how many seconds all were. */
    record Timing(Instant end, double seconds) {}

    public String quoted() {
        return source.quoted();
    }

    /** The bytes of a row, on average, that it has in TOAST. */
    public double toastedBytes() {
        return (1 - profile.nullShare())
                * profile.widths().stream()
                        .mapToDouble(width -> width >= TOASTED ? width : 0)
                        .average()
                        .orElse(0);
    }

    /** How many different values it can be given. */
    public double capacity() {
        if (rules.closed()) {
            return rules.labels().size();
        } else if (source.isNumber()) {
            return Math.max(1, Math.floor(highest() - lowest()) + 1);
        } else if (source.isText()) {
            return Math.pow(
                    !rules.pattern().isEmpty() ? 10 : longest() <= TINY_TEXT ? 36 : 16,
                    Math.min(rules.pattern().isEmpty() ? SHORT_TEXT : 8, longest()));
        }
        return source.base().equals("date") ? 1e6 : hasValues() ? Double.POSITIVE_INFINITY : 1;
    }

    /** Whether values can be made for its type. */
    public boolean hasValues() {
        return !source.labels().isEmpty() || scalar(source.base(), "1", 1, false, false, "1") != null;
    }

    /** Whether a greater id gives a greater value. */
    boolean ascends() {
        return !rules.closed()
                && (source.isNumber()
                        || source.isTime()
                        || (profile.correlation() > 0.9 && rules.pattern().isEmpty()));
    }

    /** Takes how many ids the data has, and whether no two may give the same value. */
    public String value(String id, double count, boolean unique) {
        if (rules.closed()) {
            return source.cast("(" + array(rules.labels()) + ")[1 + (" + id + " - 1) % "
                    + rules.labels().size() + "]");
        }
        String width = width(id);
        if (source.isArray()) {
            int elements = (int) Math.max(
                    1,
                    Math.round(
                            profile.elements() > 0
                                    ? profile.elements()
                                    : (profile.width() - 20) / (source.length() > 0 ? source.length() : 16)));
            if (source.category().equals("S")) {
                return source.cast("twin.texts(" + id + ", " + salt + ", " + elements + ", greatest(1, (" + width
                        + " - 20) / " + elements + " - 5))");
            }
            String element = source.labels().isEmpty()
                    ? scalar(source.base(), "(" + id + " + part)", count, false, false, "16")
                    : Sql.literal(source.labels().get(0));
            return source.cast(
                    element == null
                            ? "'{}'"
                            : "ARRAY(SELECT " + element + " FROM generate_series(1, " + elements + ") part)");
        }
        String value = requireNonNullElse(scalar(source.base(), id, count, unique, ascends(), width), "NULL");
        return source.type().matches("smallint|integer|bigint|text") && !value.equals("NULL")
                ? value
                : source.cast(value);
    }

    /** A label by the shares that the source has, or else the other value. Takes the number of a row. */
    String labelOr(String n, String other) {
        Map<String, Double> shares = Maps.filterValues(profile.labelShares(), share -> requireNonNull(share) > 0);
        if (shares.isEmpty()) {
            return other;
        }
        StringBuilder choice = new StringBuilder("CASE");
        double sum = 0;
        for (Map.Entry<String, Double> label : shares.entrySet()) {
            sum += label.getValue();
            if (sum > 0.9999) {
                return source.cast(
                        choice.length() == "CASE".length()
                                ? Sql.literal(label.getKey())
                                : choice + " ELSE " + Sql.literal(label.getKey()) + " END");
            }
            choice.append(" WHEN twin.chance(")
                    .append(n)
                    .append(", ")
                    .append(salt)
                    .append(") < ")
                    .append(decimal(sum))
                    .append(" THEN ")
                    .append(Sql.literal(label.getKey()));
        }
        return choice + " ELSE " + other + " END";
    }

    /** The present, for a column of times. */
    public String now() {
        return source.cast(rules.rank() == 2 ? "now() + interval '1 day'" : "now()");
    }

    private @Nullable String scalar(
            String base, String id, double count, boolean unique, boolean ascends, String width) {
        String seed = id + ", " + salt;
        return switch (base) {
            case "int2", "int4", "int8", "numeric", "float4", "float8" -> number(id);
            case "money", "oid" -> id + " % 1000000";
            case "bool" -> id + " % 2 = 0";
            case "uuid" -> ascends ? "lpad(to_hex(" + id + "), 32, '0')" : "twin.text(" + seed + ", 32)";
            case "date", "timestamp", "timestamptz" -> time(id, count, unique);
            case "time", "timetz" -> "time '00:00' + " + id + " % 86400 * interval '1 second'";
            case "interval" -> id + " % 100000 * interval '1 second'";
            case "json", "jsonb" -> "twin.json(" + seed + ", " + width + ")";
            case "bytea" -> "decode(twin.text(" + seed + ", 2 * " + width + "), 'hex')";
            case "inet", "cidr" -> "inet '10.0.0.0' + " + id + " % 16000000";
            case "macaddr", "macaddr8" -> "twin.code(" + id + ", 12)";
            case "bit", "varbit" -> "CAST(" + id + " AS bit(" + Math.max(1, source.modifier()) + "))";
            case "tsvector" -> "to_tsvector('simple', twin.words(" + seed + ", " + width + " * 2 / 3))";
            case "xml" -> "'<a>' || twin.text(" + seed + ", " + width + ") || '</a>'";
            case "hstore" -> "'k=>x' || twin.text(" + seed + ", greatest(1, " + width + " - 14))";
            case "ltree" -> "twin.code(" + id + ", 8)";
            case "point" -> "point(" + id + " % 180, " + id + " % 89)";
            case "geometry", "geography" -> "'POINT(' || " + id + " % 180 || ' ' || " + id + " % 89 || ')'";
            case "vector", "halfvec" ->
                "ARRAY(SELECT twin.chance(" + id + ", part) FROM generate_series(1, " + Math.max(3, source.modifier())
                        + ") part)";
            case "int4range", "int8range", "numrange" -> "'[' || " + id + " || ',' || " + id + " + 1 || ')'";
            case "daterange" ->
                "daterange(date '2000-01-01' + (" + id + " % 1000000)::int, date '2000-01-02' + (" + id
                        + " % 1000000)::int)";
            case "tsrange", "tstzrange" ->
                base + "(timestamp '2000-01-01' + " + id + " * interval '1 minute', timestamp '2000-01-01 00:01' + "
                        + id + " * interval '1 minute')";
            default -> source.category().equals("S") ? text(id, count, unique, ascends, width) : null;
        };
    }

    private String number(String id) {
        double lowest = lowest();
        double span = Math.floor(highest() - lowest) + 1;
        if (!source.base().startsWith("int") && span < 10) {
            double from = Math.max(rules.min(), Math.min(0, highest() - 1));
            return decimal(from) + " + (1 + " + id + " % 8) * "
                    + decimal((Math.min(rules.max(), typeMax()) - from) / 10);
        }
        return span >= IN_INT4
                ? (lowest == 1 ? id : "(" + decimal(lowest - 1) + " + " + id + ")")
                : "(" + decimal(lowest) + " + (" + id + " - 1) % " + decimal(Math.max(1, span)) + ")";
    }

    /** Of two columns that a check orders, one gets low values and the other high ones. */
    private double lowest() {
        double least = source.isWhole() ? Math.ceil(rules.min()) : Math.floor(rules.min()) + 1;
        double most = Math.min(rules.max(), typeMax());
        double lowest = Double.isFinite(least) && most - least < 1000
                ? least
                : Math.max(least, most < 1 ? Math.floor(most) - 100 : 1);
        return rules.rank() == 2
                ? Math.min(lowest + (most > 2 * LOW_VALUES ? LOW_VALUES : 100), Math.max(lowest, Math.floor(most) - 1))
                : lowest;
    }

    private double highest() {
        double most = Math.min(
                source.isWhole() ? Math.floor(rules.max()) : Math.ceil(rules.max()) - 1, Math.floor(typeMax()));
        return rules.rank() == 1 ? Math.min(most, lowest() + (most > 4 * LOW_VALUES ? LOW_VALUES : 10) - 1) : most;
    }

    private double typeMax() {
        int digits = ((source.modifier() - 4) >> 16) - ((source.modifier() - 4) & 1023);
        return switch (source.base()) {
            case "int2" -> Short.MAX_VALUE;
            case "int4" -> Integer.MAX_VALUE;
            case "numeric" -> source.modifier() > 0 ? 0.9 * Math.pow(10, digits) : 1e18;
            default -> 1e18;
        };
    }

    private String time(String id, double count, boolean unique) {
        boolean date = source.base().equals("date");
        double least = date && (unique || count < 10_000) ? 86_400 : unique && source.modifier() >= 0 ? 1 : 1e-5;
        return "timestamptz '" + timing.end.plus(Duration.ofDays(rules.rank() == 2 ? 1 : 0)) + "' + (" + id + " - "
                + decimal(count) + ") * interval '" + decimal(Math.max(least, timing.seconds / count)) + " seconds'";
    }

    private String text(String id, double count, boolean unique, boolean ascends, String width) {
        if (!rules.pattern().isEmpty()) {
            return TextPattern.text(rules.pattern(), id, chars(profile.width()));
        }
        if (unique && longest() <= TINY_TEXT) {
            return IntStream.range(0, longest())
                    .mapToObj(place -> "substr('ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789', (1 + " + id + " / "
                            + LongMath.pow(36, place) + " % 36)::int, 1)")
                    .collect(Collectors.joining(" || "));
        }
        int mean = chars(profile.width());
        if (unique && (ascends || mean < SHORT_TEXT)) {
            // With room for the rows that a long run adds.
            int length = Math.min(longest(), Math.max(mean, (int) (Math.log(count + 1) / Math.log(16)) + 4));
            return ascends && length >= 8
                    ? "lpad(to_hex(" + id + "), " + length + ", '0')"
                    : "twin.code(" + id + ", " + length + ")";
        }
        return "twin." + (unique || mean <= 40 ? "text(" : "words(") + id + ", " + salt + ", "
                + (unique && !width.matches("\\d+") ? "greatest(" + SHORT_TEXT + ", " + width + ")" : width)
                + ")";
    }

    private int longest() {
        return Math.min(
                rules.maxLength(),
                source.base().equals("name")
                        ? 63
                        : source.isText() && source.modifier() > 0 ? source.modifier() - 4 : Integer.MAX_VALUE);
    }

    private int chars(double stored) {
        return (int) Math.min(longest(), Math.max(rules.minLength(), Math.round(stored) - (stored > 127 ? 4 : 1)));
    }

    /** The length of an id's value. It varies only where that matters to what a page or the TOAST holds. */
    private String width(String id) {
        List<Integer> widths = profile.widths();
        if (widths.size() < 2 || Collections.max(widths) < Math.max(100, 2 * Collections.min(widths))) {
            return Integer.toString(chars(profile.width()));
        }
        return "(ARRAY" + widths.stream().map(this::chars).toList() + ")[twin.one_of(" + id + ", " + (salt + 1) + ", "
                + widths.size() + ", 1)]";
    }

    static String array(List<String> labels) {
        return labels.stream().map(Sql::literal).collect(Collectors.joining(", ", "ARRAY[", "]"));
    }

    /** For SQL: whole numbers exactly, and others to four digits. */
    public static String decimal(double number) {
        return (number == Math.rint(number) ? BigDecimal.valueOf(number) : new BigDecimal(number, new MathContext(4)))
                .stripTrailingZeros()
                .toPlainString();
    }
}
