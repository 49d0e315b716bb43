package io.pgsoak.report.page;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.report.compare.Comparison;
import io.pgsoak.report.text.AsciiText;
import io.pgsoak.report.text.ComparisonDocument;
import io.pgsoak.report.text.Document;
import io.pgsoak.testing.Comparisons;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A comparison as Markdown and as ASCII. */
class PostedComparisonTest {
    @TempDir
    Path directory;

    @Test
    void everyFormHasTheAnswerThenTheVerdictsAndWhatDiffers() throws IOException {
        Document document = ComparisonDocument.of(Comparisons.of(directory, "old", "new"));

        assertThat(List.of(document.render(), AsciiText.render(document), DocumentMarkdown.render(document)))
                .allSatisfy(text -> assertThat(text)
                        .containsSubsequence(
                                "Against old, new has 100% higher latency p99",
                                "Verdict",
                                "What differs",
                                "workload.clients",
                                "Measures",
                                "REGRESSION",
                                "too few runs to tell",
                                "Events",
                                "LOCK canarytable",
                                "Setup",
                                "pgsoak version",
                                "18.0"));
    }

    @Test
    void asciiStaysAsciiAndWithin72Columns() throws IOException {
        String text = AsciiText.render(ComparisonDocument.of(Comparisons.of(
                directory, "Zoë’s µ–build", "日本", "中国", "x".repeat(100), "long label ".repeat(9), "😀\033[2J\tb")));

        assertThat(text.lines()).allMatch(line -> line.matches("[ -~]{0,72}"));
        assertThat(text).contains("Zoe", "<U+65E5><U+672C>", "<U+4E2D><U+56FD>", "<U+1F600>");
    }

    @Test
    void aTableThatIsTooWideLosesNoCell() {
        List<String> cells =
                IntStream.range(0, 12).mapToObj(at -> "value" + at + "!").toList();
        List<String> headings =
                IntStream.range(0, 12).mapToObj(at -> "heading" + at).toList();

        String text = AsciiText.render(
                new Document("Wide", List.of(new Document.Table("All", "l".repeat(12), headings, List.of(cells)))));

        assertThat(text.lines()).allMatch(line -> line.length() <= 72);
        assertThat(text).containsSubsequence(cells).contains("heading11: value11!");
    }

    @Test
    void inMarkdownOthersTextStaysText() throws IOException {
        String text = DocumentMarkdown.render(ComparisonDocument.of(Comparisons.of(directory, "a|b", "[x](y)")));

        assertThat(text)
                .contains("| a\\|b |", "\\[x\\](y)", "\\<b\\>new\\</b\\> disks \\| \\@ops")
                .doesNotContain("a|b", "[x]", "<b>");
    }

    @Test
    void anonymizingHoldsInEveryForm() throws IOException {
        Comparison plain = Comparisons.of(directory, "old", "new");
        Comparison hidden = ComparisonPage.anonymous(plain);

        assertThat(forms(plain)).allSatisfy(text -> assertThat(text).contains("canarydb", "canarytable", "canaryhost"));
        assertThat(forms(hidden))
                .allSatisfy(text -> assertThat(text)
                        .contains("server restarted", "line 1 begins")
                        .doesNotContain("canary"));
        assertThat(hidden.measures()).isEqualTo(plain.measures());
    }

    private static List<String> forms(Comparison comparison) {
        Document document = ComparisonDocument.of(comparison);
        return List.of(AsciiText.render(document), DocumentMarkdown.render(document), ComparisonPage.html(comparison));
    }
}
