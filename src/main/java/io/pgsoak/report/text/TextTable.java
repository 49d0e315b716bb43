package io.pgsoak.report.text;

import static com.google.common.base.Preconditions.checkArgument;

import io.pgsoak.model.Format;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Rows of text in aligned columns. */
public final class TextTable {
    private final String alignment;
    private final List<List<String>> rows = new ArrayList<>();

    /** Takes a letter for each column: {@code l} to align it left, {@code r} right. */
    public TextTable(String alignment, String... headings) {
        this.alignment = alignment;
        row(headings);
    }

    public void row(String... cells) {
        checkArgument(cells.length == alignment.length(), "expected %s cells", alignment.length());
        rows.add(Arrays.stream(cells).map(Format::oneLine).toList());
    }

    public String render(String indent) {
        int[] widths = IntStream.range(0, alignment.length())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder(indent);
            for (int column = 0; column < widths.length; column++) {
                String padding = " ".repeat(widths[column] - row.get(column).length());
                line.append(alignment.charAt(column) == 'l' ? row.get(column) + padding : padding + row.get(column))
                        .append("  ");
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }
}
