package io.pgsoak.report.analyze.input;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Rows of cells within a file, perhaps under a header, and among lines of other text.
 *
 * @param names the header's cells as lower-case words; empty if there is no header
 * @param firstLine where the rows begin among the lines in which the table was found
 * @param head those lines
 */
public record TableReader(CellLayout layout, List<String> names, int firstLine, List<String> head) {
    private static final int MAX_HEADERS_TRIED = 50;
    private static final Pattern SUMMARY = Pattern.compile("(?i)(grand )?(totals?|sum|average|avg|mean):?");
    private static final Pattern WORD_BREAK = Pattern.compile("[^\\p{L}\\p{N}/%]+|(?<=[a-z]{2})(?=[A-Z][a-z])");

    /** What a format does with the rows. */
    public interface Rows {
        /** Takes a line that has cells, and is not the header. It may be other text. */
        void row(List<String> cells);

        /** The header has come again. */
        void header();
    }

    /** The first table whose header holds the keyword, and a column for each of the patterns. */
    public static Optional<TableReader> find(List<String> head, String keyword, String... columns) {
        return IntStream.range(0, head.size())
                .filter(line -> head.get(line).toLowerCase(Locale.ROOT).contains(keyword))
                .limit(MAX_HEADERS_TRIED)
                .boxed()
                .flatMap(line -> CellLayout.ALL.stream()
                        .map(layout -> new TableReader(layout, names(layout.cells(head.get(line))), line + 1, head)))
                .filter(table -> Arrays.stream(columns).allMatch(column -> table.column(column) >= 0))
                .findFirst();
    }

    public static List<String> names(List<String> cells) {
        return cells.stream()
                .map(cell -> WORD_BREAK.matcher(cell).replaceAll(" ").strip().toLowerCase(Locale.ROOT))
                .toList();
    }

    /** The first column whose name matches; -1 if none does. */
    public int column(String regex) {
        Pattern pattern = Pattern.compile(regex);
        return IntStream.range(0, names.size())
                .filter(column -> pattern.matcher(names.get(column)).matches())
                .findFirst()
                .orElse(-1);
    }

    /** The first rows, for a look at how they are written. */
    public List<List<String>> sample() {
        return head.stream()
                .skip(firstLine)
                .map(layout::cells)
                .filter(cells -> cells.size() > 1)
                .toList();
    }

    /** Reads the rest of the file, which must stand at the start of {@link #head}. */
    public void read(LineReader lines, Rows rows) {
        lines.skip(firstLine);
        for (String line = lines.next(); line != null; line = lines.next()) {
            List<String> cells = layout.cells(line);
            if (isHeader(cells)) {
                rows.header();
            } else if (!cells.isEmpty() && !isSummary(cells.get(0))) {
                rows.row(cells);
            }
        }
    }

    /** A cell; empty where the row has none. */
    public static String cell(List<String> cells, int column) {
        return column >= 0 && column < cells.size() ? cells.get(column) : "";
    }

    private static boolean isSummary(String firstCell) {
        return !firstCell.isEmpty()
                && Character.isLetter(firstCell.charAt(0))
                && SUMMARY.matcher(firstCell).matches();
    }

    private boolean isHeader(List<String> cells) {
        if (names.isEmpty() || cells.size() != names.size()) {
            return false;
        }
        for (String cell : cells) {
            if (!Double.isNaN(DecimalStyle.plain(cell, 0, cell.length(), true))) {
                return false;
            }
        }
        List<String> found = names(cells);
        return IntStream.range(0, names.size()).allMatch(i -> names.get(i).startsWith(found.get(i)));
    }
}
