package io.pgsoak.render.page;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.render.Json;
import io.pgsoak.run.control.Command;
import io.pgsoak.testing.Patients;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    @Test
    void markdownHasTheVerdictTheFindingAndAChartInAMailsWidth(@TempDir Path directory) {
        try (Simulation run = Patients.withoutVacuum(directory)) {
            String text = run.read(archive -> Report.MARKDOWN.of(archive, false));
            assertThat(text)
                    .contains(
                            "**UNSUSTAINABLE so far.**",
                            "- **vacuum**, failing: vacuum_behind",
                            "**vacuum_behind** on pgsoak.stock",
                            "autovacuum_disabled",
                            "500 |" + "#".repeat(30) + " ".repeat(6) + "#".repeat(24));
            assertThat(text.lines()).allMatch(line -> line.length() <= 80);
        }
    }

    @Test
    void markdownKeepsForeignTextAsText(@TempDir Path directory) {
        String table = "<img src=x> [a](http://b) @c `d`";
        try (Simulation run = Patients.withoutVacuum(directory, table)) {
            run.order(new Command.Note("```\n# </script>"));
            String text = run.read(archive -> Report.MARKDOWN.of(archive, false));
            assertThat(text.substring(0, text.indexOf("## Throughput")).replace('\n', ' '))
                    .contains("\\<img src=x\\> \\[a\\](http\\://b) \\@c \\`d\\`")
                    .doesNotContainPattern("[^\\\\]<");
            assertThat(text).containsPattern("(?s)## Figures\n\n````\n.*``` # </script>.*\n````\n");
        }
    }

    @Test
    void hostsAreHiddenWhereverTheyOccurAndLittleElseIs() {
        Anonymizer anonymizer = new Anonymizer("db1.corp.example:5432,[fd00::7]:5433,stock:5432/test");
        assertThat(
                        anonymizer.text(
                                "Connection to DB1.corp.example:5432 refused; db1/10.1.2.3, [fd00::7], stock. See https://wiki.corp/x"))
                .isEqualTo(
                        "Connection to (hidden):5432 refused; (hidden)/(hidden), [(hidden)], (hidden). See https://(hidden)");
        String harmless =
                "pgsoak.stock and stock_level at 2026-01-01T12:00:03Z, 12:00:03, on 15.18; Lock:tuple, n::text, db10";
        assertThat(anonymizer.text(harmless)).isEqualTo(harmless);
        assertThat(anonymizer.text("on load7:7488: a notice; stock_102008 at node worker2:5432."))
                .isEqualTo("on (hidden):7488: a notice; stock_102008 at node (hidden):5432.");
        assertThat(anonymizer.tree(Json.read("""
                        {"settings": {"primary_conninfo": "host=other", "work_mem": "4MB"}, "queries": {"mine": "SELECT 1"}, "url": null}"""))).isEqualTo(Json.read("""
                        {"settings": {"primary_conninfo": "(hidden)", "work_mem": "4MB"}, "queries": "(hidden)", "url": null}"""));
    }
}
