package io.pgsoak.capture.data;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Doubles;
import io.pgsoak.capture.source.SourceTable;
import io.pgsoak.capture.sql.Tokens;
import io.pgsoak.postgres.Sql;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Which rows go to which partition, and the values of the partition keys that take them there. */
final class PartitionLayout {
    private static final Pattern TIME =
            Pattern.compile("'(\\d{4}-\\d\\d-\\d\\d)(?: (\\d\\d:\\d\\d:\\d\\d)[\\d.]*(?:\\+00)?)?'");
    private static final double DAY_MILLIS = 86_400_000;

    /** A table that is filled as one, with the rows from a number on. Partitions by hash are left to the server. */
    record Part(List<SourceTable> path, List<TwinLeaf> leaves, long first, long rows) {
        SourceTable table() {
            return path.get(path.size() - 1);
        }

        long inserted() {
            return leaves.stream().mapToLong(leaf -> leaf.writes().inserted()).sum();
        }
    }

    private final TwinTable table;
    private final List<Part> parts = new ArrayList<>();

    /** Takes whether the rows must take their partition keys from a parent's. */
    PartitionLayout(TwinTable table, Predicate<String> inherited) {
        this.table = table;
        Map<List<SourceTable>, List<TwinLeaf>> groups = new LinkedHashMap<>();
        for (TwinLeaf leaf : table.leaves()) {
            int length = 1;
            while (length < leaf.path().size()
                    && keyOf(leaf.path().get(length - 1))
                            .filter(inherited.negate())
                            .isPresent()) {
                length++;
            }
            groups.computeIfAbsent(leaf.path().subList(0, length), unused -> new ArrayList<>())
                    .add(leaf);
        }
        List<List<SourceTable>> paths = new ArrayList<>(groups.keySet());
        paths.sort(Comparator.comparingDouble(path -> path.size() < 2 ? 0 : range(path.get(1))[0]));
        ToDoubleFunction<TwinLeaf> weight = leaf ->
                table.sourceRows() > 0 ? leaf.profile().rows() : leaf.writes().rows() + 1e-9;
        double all = table.leaves().stream().mapToDouble(weight).sum();
        double sum = 0;
        long next = 1;
        for (List<SourceTable> path : paths) {
            List<TwinLeaf> leaves = requireNonNull(groups.get(path));
            sum += leaves.stream().mapToDouble(weight).sum();
            long end = Math.round((double) table.rows() * sum / all) + 1;
            parts.add(new Part(path, leaves, next, end - next));
            next = end;
        }
    }

    List<Part> parts() {
        return parts;
    }

    /** The columns whose values decide where a row goes. */
    Set<String> keys() {
        return parts.stream()
                .flatMap(part -> part.path.subList(0, part.path.size() - 1).stream())
                .flatMap(above -> keyOf(above).stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** Whether each row gets another value of a column. */
    boolean isRange(String column) {
        return table.source().partitionKey().startsWith("RANGE")
                && keyOf(table.source()).equals(Optional.of(column))
                && !table.column(column).source().base().equals("date")
                && !table.column(column).source().isText();
    }

    /** The values that lists of partitions name. */
    List<String> labels(String column) {
        return parts.stream()
                .flatMap(part -> bounded(part, column).stream())
                .flatMap(level -> listed(level).stream())
                .distinct()
                .toList();
    }

    /** The value for the row n. The load's rows go to the partitions that the source's went to. */
    String value(String column, String otherwise) {
        StringBuilder choice = new StringBuilder("CASE");
        String last = otherwise;
        for (Part part : parts.stream().filter(part -> part.rows > 0).toList()) {
            last = value(part, column, "(n - " + part.first + ")", otherwise);
            choice.append("\n        WHEN n < ")
                    .append(part.first + part.rows)
                    .append(" THEN ")
                    .append(last);
        }
        double sum = 0;
        for (Part part : parts.stream().filter(part -> part.inserted() > 0).toList()) {
            sum += (double) part.inserted() / (double) table.writes().inserted();
            last = value(part, column, "(n - " + (table.rows() + 1 - part.rows) + ")", otherwise);
            choice.append("\n        WHEN twin.chance(n, 1) < ")
                    .append(TwinColumn.decimal(sum))
                    .append(" THEN ")
                    .append(last);
        }
        return choice.length() == "CASE".length() ? last : choice + "\n        ELSE " + last + " END";
    }

    /** Takes the row's place in its part, from 0. */
    private String value(Part part, String name, String place, String otherwise) {
        TwinColumn column = table.column(name);
        SourceTable level = bounded(part, name).orElse(null);
        if (level == null) {
            return otherwise;
        }
        List<String> listed = listed(level);
        if (level.bound().contains(" IN ")) {
            return column.source()
                    .cast(
                            listed.isEmpty()
                                    ? "NULL"
                                    : listed.size() == 1
                                            ? Sql.literal(listed.get(0))
                                            : "(" + TwinColumn.array(listed) + ")[1 + n % " + listed.size() + "]");
        }
        if (!column.source().isTime() && !column.source().isNumber()) {
            Tokens.Token from = Tokens.of(level.bound()).at(4);
            return from.kind() == Tokens.Kind.CONSTANT
                    ? column.source().cast(from.text())
                    : level.bound().equals("DEFAULT")
                            ? otherwise
                            : column.source().cast("''");
        }
        double[] range = range(level);
        if (level.bound().equals("DEFAULT")) {
            double end = parts.stream()
                    .flatMap(other -> bounded(other, name).stream())
                    .mapToDouble(other -> range(other)[1])
                    .filter(Double::isFinite)
                    .max()
                    .orElse(Double.NaN);
            if (Double.isNaN(end)) {
                return column.source().isNumber() ? column.source().cast("32000 - n % 1000") : otherwise;
            }
            range[0] = end;
        }
        double rows = (double) Math.max(1, part.rows);
        double step = column.source().isTime()
                ? Math.max(
                        1,
                        Math.floor(Math.min(
                                column.timing().seconds() * 1000 / (double) Math.max(1, table.rows()),
                                (range[1] - range[0]) / rows / (part.inserted() > 0 ? 2 : 1))))
                : 1;
        double from = Double.isFinite(range[0])
                ? Math.ceil(range[0])
                : Double.isFinite(range[1])
                        ? range[1] - rows * step - (column.source().isTime() ? DAY_MILLIS : 0)
                        : 1;
        String offset = place
                + (step == 1 ? "" : " * " + TwinColumn.decimal(step))
                + (Double.isFinite(range[1])
                        ? " % " + TwinColumn.decimal(Math.max(1, Math.floor(range[1] - from)))
                        : "");
        if (!column.source().isTime()) {
            return column.source().cast(TwinColumn.decimal(from) + " + " + offset);
        }
        // Without a zone, so that the session's does not move a row over a bound.
        return column.source()
                .cast("(timestamp '" + LocalDateTime.ofInstant(Instant.ofEpochMilli((long) from), ZoneOffset.UTC)
                        + "' + " + offset + " * interval '1 millisecond')"
                        + (column.source().base().equals("timestamptz") ? " AT TIME ZONE 'UTC'" : ""));
    }

    /** The deepest table on the way to a part whose bound is on a column. */
    private Optional<SourceTable> bounded(Part part, String column) {
        return IntStream.range(1, part.path.size())
                .filter(level -> keyOf(part.path.get(level - 1)).equals(Optional.of(column)))
                .mapToObj(part.path::get)
                .reduce((above, below) -> below);
    }

    /** The first column in a key of ranges or lists. */
    private Optional<String> keyOf(SourceTable above) {
        return above.partitionKey().startsWith("HASH")
                ? Optional.empty()
                : Tokens.of(above.partitionKey().replaceFirst("^\\w+", "")).names().stream()
                        .filter(table::has)
                        .findFirst();
    }

    private static List<String> listed(SourceTable level) {
        return !level.bound().startsWith("FOR VALUES IN ")
                ? List.of()
                : Tokens.of(level.bound()).all().stream()
                        .filter(token -> token.kind() == Tokens.Kind.CONSTANT || token.is("true false"))
                        .map(token -> token.text().replaceAll("^'|'$", "").replace("''", "'"))
                        .toList();
    }

    /** The first values of its bounds, as numbers or milliseconds. */
    private static double[] range(SourceTable level) {
        List<Tokens.Token> tokens = Tokens.of(level.bound()).all();
        double[] range = {
            level.bound().equals("DEFAULT") ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY,
            Double.POSITIVE_INFINITY
        };
        for (int place = 0; place + 2 < tokens.size(); place++) {
            if (tokens.get(place).is("from to")) {
                String text = tokens.get(place + 2).text();
                Matcher time = TIME.matcher(text);
                int end = tokens.get(place).is("from") ? 0 : 1;
                range[end] = time.matches()
                        ? (double) LocalDateTime.parse(time.group(1) + "T" + requireNonNullElse(time.group(2), "00:00"))
                                .toInstant(ZoneOffset.UTC)
                                .toEpochMilli()
                        : requireNonNullElse(Doubles.tryParse(text.replace("'", "")), range[end]);
            }
        }
        return range;
    }
}
