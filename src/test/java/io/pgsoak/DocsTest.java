package io.pgsoak;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.app.Defaults;
import io.pgsoak.config.tree.Yaml;
import io.pgsoak.model.Metric;
import io.pgsoak.model.alert.AlertName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the docs list must be what the program has. */
class DocsTest {
    @Test
    void configYmlSpellsOutEveryDefault() throws IOException {
        assertThat(Yaml.parse("config.yml", Files.readAllBytes(Path.of("config.yml"))))
                .isEqualTo(Defaults.tree());
    }

    @Test
    void everyMetricIsListedAsItIs() throws IOException {
        List<String> rows = Arrays.stream(Metric.values())
                .map(metric -> "| `" + metric.label() + "` | " + metric.kind().label() + " | "
                        + String.join(", ", metric.labelNames()) + " | " + metric.description() + " |")
                .toList();
        assertThat(Files.readAllLines(Path.of("docs/metrics.md")).stream()
                        .filter(line -> line.matches("\\| `\\w+` \\| (gauge|counter|latency) .*")))
                .containsExactlyElementsOf(rows);
    }

    @Test
    void everyAlertHasASection() throws IOException {
        assertThat(Files.readAllLines(Path.of("docs/alerts.md")))
                .containsAll(Arrays.stream(AlertName.values())
                        .map(name -> "### `" + name.label() + "`")
                        .toList());
    }
}
