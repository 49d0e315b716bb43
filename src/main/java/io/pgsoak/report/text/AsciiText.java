package io.pgsoak.report.text;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.pgsoak.model.Format;
import io.pgsoak.report.text.Document.Block;
import io.pgsoak.report.text.Document.Items;
import io.pgsoak.report.text.Document.Prose;
import io.pgsoak.report.text.Document.Table;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;

/** A document for a mailing list: only ASCII, and no line of more than 72 columns. */
public final class AsciiText {
    private static final int WIDTH = 72;
    private static final String INDENT = "  ";

    /** A column of words is not made narrower than its longest one, or than this. */
    private static final int LONGEST_WHOLE_WORD = 20;

    private static final Pattern OTHER = Pattern.compile("[^ -~]");

    private AsciiText() {}

    public static String render(Document document) {
        return paragraph("", document.title()) + "\n"
                + document.blocks().stream().map(AsciiText::block).collect(Collectors.joining("\n"));
    }

    private static String block(Block block) {
        if (block instanceof Items items) {
            return items.items().stream()
                    .map(item -> paragraph(INDENT + "- ", item))
                    .collect(Collectors.joining("", paragraph("", items.title()), ""));
        }
        return block instanceof Table table
                ? paragraph("", table.title()) + table(table)
                : paragraph("", ((Prose) block).text());
    }

    /** In columns if they fit. Failing that the first column gets lines of its own, and failing that every row does. */
    private static String table(Table table) {
        List<List<String>> rows = Stream.concat(Stream.of(table.headings()), table.rows().stream())
                .map(row -> row.stream().map(AsciiText::ascii).toList())
                .toList();
        String alignment = table.alignment();
        int[] widths = widths(rows, alignment, 0, INDENT);
        if (fits(widths, INDENT)) {
            return rows.stream()
                    .map(row -> line(row, alignment, widths, INDENT))
                    .collect(Collectors.joining());
        }
        String deeper = INDENT + INDENT;
        int[] others = widths(rows, alignment, 1, deeper);
        boolean fits = fits(others, deeper);
        List<String> headings = rows.get(0);
        StringBuilder text = new StringBuilder();
        for (int index = fits ? 0 : 1; index < rows.size(); index++) {
            List<String> row = rows.get(index);
            if (index > 0 && !row.get(0).isEmpty()) {
                boolean number = alignment.charAt(0) == 'r';
                text.append(paragraph(INDENT, (number ? headings.get(0) + ": " : "") + row.get(0)));
            }
            text.append(
                    fits
                            ? line(row.subList(1, row.size()), alignment.substring(1), others, deeper)
                            : named(headings, row, deeper));
        }
        return text.toString();
    }

    /** Those of the columns from one on, with the widest narrowed until all fit or none can give more. The first is never wrapped. */
    private static int[] widths(List<List<String>> rows, String alignment, int from, String indent) {
        int[] widths = new int[alignment.length() - from];
        int[] least = new int[widths.length];
        for (int row = 0; row < rows.size(); row++) {
            for (int column = 0; column < widths.length; column++) {
                String cell = rows.get(row).get(from + column);
                int word = Splitter.on(' ')
                        .splitToStream(cell)
                        .mapToInt(String::length)
                        .max()
                        .orElse(0);
                // Rather than break up short cells, the first column is given lines of its own.
                boolean whole = row > 0 && (from == 0 || alignment.charAt(from + column) == 'r');
                widths[column] = Math.max(widths[column], cell.length());
                int needed = from + column == 0 && row > 0
                        ? cell.length()
                        : Math.min(LONGEST_WHOLE_WORD, whole ? cell.length() : word);
                least[column] = Math.max(least[column], needed);
            }
        }
        while (!fits(widths, indent)) {
            Optional<Integer> widest = IntStream.range(0, widths.length)
                    .filter(column -> widths[column] > least[column])
                    .boxed()
                    .max(Comparator.comparingInt(column -> widths[column]));
            if (widest.isEmpty()) {
                break;
            }
            widths[widest.get()]--;
        }
        return widths;
    }

    private static boolean fits(int[] widths, String indent) {
        return indent.length() + IntStream.of(widths).sum() + INDENT.length() * (widths.length - 1) <= WIDTH;
    }

    /** One row, which takes as many lines as its longest cell. */
    private static String line(List<String> row, String alignment, int[] widths, String indent) {
        List<List<String>> cells = IntStream.range(0, widths.length)
                .mapToObj(column -> wrap(row.get(column), widths[column]))
                .toList();
        int height = cells.stream().mapToInt(List::size).max().orElse(0);
        StringBuilder text = new StringBuilder();
        for (int at = 0; at < height; at++) {
            StringBuilder line = new StringBuilder(indent);
            for (int column = 0; column < widths.length; column++) {
                String part = at < cells.get(column).size() ? cells.get(column).get(at) : "";
                line.append(
                                alignment.charAt(column) == 'l'
                                        ? Strings.padEnd(part, widths[column], ' ')
                                        : Strings.padStart(part, widths[column], ' '))
                        .append(INDENT);
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }

    /** Each cell but the first after its heading. A line ends between cells where it can. */
    private static String named(List<String> headings, List<String> row, String indent) {
        List<String> lines = new ArrayList<>();
        for (int column = 1; column < row.size(); column++) {
            if (row.get(column).isEmpty()) {
                continue;
            }
            String cell = headings.get(column) + ": " + row.get(column);
            int last = lines.size() - 1;
            if (last >= 0 && (indent + lines.get(last) + "; " + cell).length() <= WIDTH) {
                lines.set(last, lines.get(last) + "; " + cell);
            } else {
                lines.add(cell);
            }
        }
        return lines.stream().map(line -> paragraph(indent, line)).collect(Collectors.joining());
    }

    private static String paragraph(String lead, String text) {
        return lead + String.join("\n" + " ".repeat(lead.length()), wrap(ascii(text), WIDTH - lead.length())) + "\n";
    }

    private static List<String> wrap(String text, int width) {
        return WordUtils.wrap(text, width, "\n", true)
                .lines()
                .map(String::strip)
                .toList();
    }

    /** A Latin letter loses its accent. Any other character becomes its number, so that two names stay two. */
    private static String ascii(String text) {
        String bare = Normalizer.normalize(Format.oneLine(text), Normalizer.Form.NFKD)
                .replaceAll("(?<=[A-Za-z])\\p{M}+", "")
                .replaceAll("\\p{Pd}", "-");
        return OTHER.matcher(Normalizer.normalize(bare, Normalizer.Form.NFC))
                .replaceAll(other ->
                        String.format(Locale.ROOT, "<U+%04X>", other.group().codePointAt(0)));
    }
}
