package io.pgsoak.report.page;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.run.control.OperatorCommand;
import io.pgsoak.testing.SimulatedRuns;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportFormatTest {
    @Test
    void markdownHasTheVerdictTheFindingAndAChartInAMailsWidth(@TempDir Path directory) {
        try (Simulation run = SimulatedRuns.withoutVacuum(directory)) {
            String text = run.read(history -> ReportFormat.MARKDOWN.of(history, false));
            assertThat(text)
                    .contains(
                            "**UNSUSTAINABLE so far.**",
                            "- **vacuum**, failing: Vacuum behind",
                            "**Vacuum behind on pgsoak.stock (autovacuum is off).**",
                            "autovacuum_disabled",
                            "500 |" + "#".repeat(30) + " ".repeat(6) + "#".repeat(24));
            assertThat(text.lines()).allMatch(line -> line.length() <= 80);
        }
    }

    @Test
    void markdownKeepsForeignTextAsText(@TempDir Path directory) {
        String table = "<img src=x> [a](http://b) @c `d`";
        try (Simulation run = SimulatedRuns.withoutVacuum(directory, table)) {
            run.command(new OperatorCommand.Note("```\n# </script>"));
            String text = run.read(history -> ReportFormat.MARKDOWN.of(history, false));
            assertThat(text.substring(0, text.indexOf("## Throughput")).replace('\n', ' '))
                    .contains("\\<img src=x\\> \\[a\\](http\\://b) \\@c \\`d\\`")
                    .doesNotContainPattern("[^\\\\]<");
            assertThat(text).containsPattern("(?s)## Figures\n\n````\n.*``` # </script>.*\n````\n");
        }
    }
}
