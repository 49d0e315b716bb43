package io.pgsoak.capture.data;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.capture.source.ColumnProfile;
import io.pgsoak.capture.source.SourceTable;
import io.pgsoak.capture.source.TableProfile;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Shares what is left of a table's rows among the columns of which no value could be seen. */
record WidthGuess(TwinTable table) {
    private static final int ROW_OVERHEAD = 32;
    private static final int USUAL_WIDTH = 24;
    /** With fewer rows, a table's size says nothing of theirs. */
    private static final int MIN_ROWS = 100;

    private static final double TOASTED = 2100;

    List<SourceTable.Column> unknown() {
        Map<String, ColumnProfile> known = known();
        return table.source().columns().stream()
                .filter(column -> column.hasVariableWidth()
                        && !column.isNumber()
                        && !column.generated()
                        && !known.containsKey(column.name()))
                .toList();
    }

    /** Those of all columns. Takes the bytes of a row; 0 to go by the table's size. */
    Map<String, ColumnProfile> profiles(double rowBytes) {
        Map<String, ColumnProfile> profiles = new HashMap<>(known());
        List<SourceTable.Column> unknown = unknown();
        boolean few = table.sourceRows() < MIN_ROWS;
        // In a queue, where some must have a value, the others mostly have none.
        if (few && unknown.stream().anyMatch(SourceTable.Column::required)) {
            unknown.stream()
                    .filter(column ->
                            !column.required() && column.defaultValue().isEmpty())
                    .forEach(column -> profiles.put(column.name(), ColumnProfile.EMPTY));
        }
        List<SourceTable.Column> guessed = unknown.stream()
                .filter(column -> !profiles.containsKey(column.name()))
                .toList();
        double rows = table.sourceRows() + (double) table.writes().dead();
        double bytes = rowBytes > 0 || few
                ? rowBytes
                : table.leaves().stream()
                                .mapToDouble(leaf -> (double) leaf.size().heapBytes()
                                        * leaf.table().fillfactor()
                                        / 100)
                                .sum()
                        / rows;
        double fixed = table.source().columns().stream()
                .mapToDouble(column -> Math.max(
                        column.length(),
                        profiles.getOrDefault(column.name(), ColumnProfile.UNKNOWN)
                                .width()))
                .sum();
        int width = bytes == 0
                ? USUAL_WIDTH
                : (int) Math.max(4, (bytes - ROW_OVERHEAD - fixed) / Math.max(1, guessed.size()));
        guessed.forEach(column -> profiles.put(column.name(), ColumnProfile.UNKNOWN.withWidths(List.of(width))));
        double toast = few
                ? 0
                : table.leaves().stream()
                                .mapToDouble(leaf -> leaf.size().toastBytes())
                                .sum()
                        * 0.8
                        / rows;
        int tenths = (int) Math.min(10, 10 * toast / TOASTED);
        guessed.stream()
                .filter(column -> tenths > 0 && column.modifier() < 0)
                .reduce((earlier, later) -> later)
                .ifPresent(column -> profiles.put(
                        column.name(),
                        ColumnProfile.UNKNOWN.withWidths(IntStream.range(0, 10)
                                .mapToObj(tenth -> tenth < 10 - tenths ? width : (int) (10 * toast / tenths))
                                .toList())));
        table.source()
                .columns()
                .forEach(column -> profiles.compute(column.name(), (name, profile) -> {
                    ColumnProfile known = requireNonNullElse(profile, ColumnProfile.UNKNOWN);
                    return known.widths().isEmpty() ? known.withWidths(List.of(USUAL_WIDTH)) : known;
                }));
        return profiles;
    }

    private Map<String, ColumnProfile> known() {
        return table.leaves().stream()
                .map(TwinLeaf::profile)
                .max(Comparator.comparingLong(TableProfile::seen)
                        .thenComparingInt(profile -> profile.columns().size()))
                .map(TableProfile::columns)
                .orElse(Map.of());
    }
}
