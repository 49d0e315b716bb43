package io.pgsoak.report.analyze;

import io.pgsoak.report.analyze.input.CellLayout;
import io.pgsoak.report.analyze.input.TableReader;
import io.pgsoak.report.analyze.input.TimeColumn;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Any table with a column of times and a column of rates, with or without a header. */
record RateCsv(FormatHints hints) {
    private static final int MAX_HEADER_LINES = 3;
    private static final int MAX_STARTS_TRIED = 3;
    private static final int MAX_UNIT = 16;
    /** Without a header to vouch for it, a table must be at least one line in so many. */
    private static final int SPARSEST = 4;

    Optional<ResultFormat.Reader> recognise(List<String> head) {
        CsvColumns unnamed = null;
        for (CellLayout layout : CellLayout.ALL) {
            for (TableReader table : tables(layout, head).toList()) {
                Optional<CsvColumns> columns = CsvColumns.of(table, hints);
                if (columns.isPresent() && isPlausible(table)) {
                    return Optional.of(columns.get()::read);
                }
                unnamed = unnamed == null ? columns.orElse(null) : unnamed;
            }
        }
        return Optional.ofNullable(unnamed).map(columns -> columns::read);
    }

    private static boolean isPlausible(TableReader table) {
        return table.names().stream().anyMatch(CsvColumns::namesRate);
    }

    /** Details above a table may look like rows, so several places are tried at which rows of a new width begin. */
    private static Stream<TableReader> tables(CellLayout layout, List<String> head) {
        List<List<String>> lines = head.stream().map(layout::cells).toList();
        Map<Integer, List<Integer>> rowsByWidth = IntStream.range(0, lines.size())
                .filter(line -> isRow(layout, lines.get(line)))
                .boxed()
                .collect(Collectors.groupingBy(line -> lines.get(line).size(), TreeMap::new, Collectors.toList()));
        long written = head.stream().filter(line -> !line.isBlank()).count();
        return rowsByWidth.values().stream()
                .sorted(Comparator.comparingInt(rows -> -rows.size()))
                .limit(MAX_STARTS_TRIED)
                .flatMap(rows -> {
                    TableReader table = table(layout, head, lines, rows.get(0));
                    return isPlausible(table) || (rows.size() > 1 && (long) rows.size() * SPARSEST >= written)
                            ? Stream.of(table)
                            : Stream.empty();
                });
    }

    /** Blanks divide any sentence into cells, so with them every cell must be a number or a time. */
    static boolean isRow(CellLayout layout, List<String> cells) {
        long numbers = cells.stream().filter(TimeColumn::isTime).count();
        return numbers >= 2 && (layout.separator() != ' ' || numbers == cells.size());
    }

    /** The header is the line above the rows that names a rate, or else the nearest that is as wide as they are. */
    private static TableReader table(CellLayout layout, List<String> head, List<List<String>> lines, int firstRow) {
        int width = lines.get(firstRow).size();
        int start = firstRow;
        List<Integer> above = new ArrayList<>();
        for (int line = firstRow - 1; line >= 0 && above.size() < MAX_HEADER_LINES; line--) {
            List<String> cells = lines.get(line);
            boolean early = !cells.isEmpty() && TimeColumn.isTime(cells.get(0));
            if (early && above.isEmpty()) {
                start = line;
            } else if (cells.size() > 1 && !early) {
                above.add(line);
            }
        }
        Optional<Integer> header = above.stream()
                .filter(line -> TableReader.names(lines.get(line)).stream().anyMatch(CsvColumns::namesRate))
                .min(Comparator.comparingInt(line -> Math.abs(lines.get(line).size() - width) * lines.size() + line))
                .or(() -> above.stream()
                        .filter(line -> lines.get(line).size() >= width)
                        .findFirst());
        if (header.isEmpty()) {
            return new TableReader(layout, List.of(), start, head);
        }
        List<String> names = new ArrayList<>(TableReader.names(lines.get(header.get())));
        if (layout.separator() == ' ' && names.get(0).isEmpty()) {
            // The mark of a comment, as gnuplot's tables have it.
            names.remove(0);
        }
        if (layout.separator() == ' ' && names.size() != width) {
            return new TableReader(layout, List.of(), start, head);
        }
        List<String> units = TableReader.names(lines.get(above.get(0)));
        if (!above.get(0).equals(header.get())
                && units.size() <= names.size()
                && units.stream().allMatch(unit -> unit.length() <= MAX_UNIT)) {
            for (int column = 0; column < units.size(); column++) {
                names.set(column, (names.get(column) + " " + units.get(column)).strip());
            }
        }
        return new TableReader(layout, List.copyOf(names), header.get() + 1, head);
    }
}
