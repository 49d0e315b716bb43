package io.pgsoak.report.page;

import static io.pgsoak.report.page.MarkdownSyntax.plain;
import static io.pgsoak.report.page.MarkdownSyntax.wrap;

import io.pgsoak.report.text.Document;
import io.pgsoak.report.text.Document.Block;
import io.pgsoak.report.text.Document.Items;
import io.pgsoak.report.text.Document.Prose;
import io.pgsoak.report.text.Document.Table;
import java.util.List;
import java.util.stream.Collectors;

/** A document for a pull request or a job's summary. */
public final class DocumentMarkdown {
    private DocumentMarkdown() {}

    public static String render(Document document) {
        return "# " + plain(document.title()) + "\n\n"
                + document.blocks().stream().map(DocumentMarkdown::block).collect(Collectors.joining("\n"));
    }

    private static String block(Block block) {
        if (block instanceof Items items) {
            return items.items().stream()
                    .map(item -> "- " + wrap(plain(item), "  ") + "\n")
                    .collect(Collectors.joining("", heading(items.title()), ""));
        }
        return block instanceof Table table ? table(table) : wrap(plain(((Prose) block).text()), "") + "\n";
    }

    private static String table(Table table) {
        return heading(table.title())
                + row(table.headings())
                + "|" + table.alignment().replace("l", "---|").replace("r", "--:|") + "\n"
                + table.rows().stream().map(DocumentMarkdown::row).collect(Collectors.joining());
    }

    private static String heading(String title) {
        return "## " + plain(title) + "\n\n";
    }

    private static String row(List<String> cells) {
        return cells.stream().map(MarkdownSyntax::plain).collect(Collectors.joining(" | ", "| ", " |\n"));
    }
}
