package io.pgsoak.report.text;

import java.util.List;
import java.util.stream.Collectors;

/** What a report says, in an order, and without the layout that a terminal, a mail or Markdown gives it. */
public record Document(String title, List<Block> blocks) {
    /** All of its text is plain. */
    public sealed interface Block {}

    /** A paragraph. */
    public record Prose(String text) implements Block {}

    /** Paragraphs under a title. */
    public record Items(String title, List<String> items) implements Block {}

    /**
     * A table. A row whose first cell is empty goes on from the one above.
     *
     * @param alignment a letter for each column, as {@link TextTable} takes them
     */
    public record Table(String title, String alignment, List<String> headings, List<List<String>> rows)
            implements Block {

        /** For a terminal. */
        public String render() {
            TextTable table = new TextTable(alignment, headings.toArray(String[]::new));
            rows.forEach(row -> table.row(row.toArray(String[]::new)));
            return title + "\n" + table.render("  ");
        }
    }

    /** Leaves out the lists and tables that are empty. */
    public Document {
        blocks = blocks.stream()
                .filter(block -> !(block instanceof Items items && items.items.isEmpty()))
                .filter(block -> !(block instanceof Table table && table.rows.isEmpty()))
                .toList();
    }

    /** For a terminal, and without the title. */
    public String render() {
        return blocks.stream().map(Document::render).collect(Collectors.joining("\n"));
    }

    private static String render(Block block) {
        if (block instanceof Items items) {
            return items.items.stream()
                    .map(item -> Paragraph.of("  - ", item))
                    .collect(Collectors.joining("", items.title + "\n", ""));
        }
        return block instanceof Table table ? table.render() : Paragraph.of("", ((Prose) block).text);
    }
}
