package io.pgsoak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import io.pgsoak.app.Defaults;
import io.pgsoak.app.cli.Main;
import io.pgsoak.config.Yaml;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.StringTokenizer;
import org.apache.commons.text.matcher.StringMatcherFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** What the docs list must be what the program has. */
class DocsTest {
    private static final String PAGES = "io.pgsoak.Manual#pages";
    private static final JsonNode KEYS = Defaults.ofExperiment();
    private static final Map<String, CommandLine> COMMANDS = commandLine().getSubcommands();

    @Test
    void configYmlSpellsOutEveryDefault() throws IOException {
        assertThat(Yaml.parse("config.yml", Files.readAllBytes(Path.of("config.yml"))))
                .isEqualTo(Defaults.tree());
    }

    /** With {@code -Ddocs.update}, it first writes that table. */
    @Test
    void everyMetricIsListedAsItIs() throws IOException {
        List<String> rows = Arrays.stream(Metric.values())
                .map(metric -> "| `" + metric.label() + "` | " + metric.kind().label() + " | "
                        + String.join(", ", metric.labelNames()) + " | " + metric.description() + " |")
                .toList();
        if (System.getProperty("docs.update") != null) {
            Manual page = page("reference/metrics");
            Files.writeString(
                    page.path(),
                    page.text()
                            .replaceFirst(
                                    "(?m)(^\\| `\\w+` \\| (gauge|counter|latency) .*\\n)++",
                                    Matcher.quoteReplacement(String.join("\n", rows) + "\n")));
        }

        assertThat(page("reference/metrics")
                        .text()
                        .lines()
                        .filter(line -> line.matches("\\| `\\w+` \\| (gauge|counter|latency) .*")))
                .containsExactlyElementsOf(rows);
    }

    @Test
    void everyAlertHasASectionAndEveryCauseIsExplained() {
        Manual alerts = page("alerts");

        assertThat(Manual.find("(?m)^### `(\\w+)`$", alerts.text()))
                .containsExactlyInAnyOrderElementsOf(
                        Arrays.stream(AlertName.values()).map(AlertName::label).toList());
        assertThat(Arrays.stream(Cause.values()).map(Cause::label)).isSubsetOf(alerts.spans());
    }

    @Test
    void everyKindOfEventIsListed() {
        assertThat(Arrays.stream(Event.Kind.values()).map(Event.Kind::label))
                .allSatisfy(
                        kind -> assertThat(page("monitoring").spans()).as(kind).contains(kind));
    }

    @Test
    void everyCommandIsListed() {
        List<String> cells = Manual.find(
                "(?m)^\\| (`[^|]+) \\|", page("reference/cli-and-api").text().split("\\| Exit status", 2)[0]);

        assertThat(Set.copyOf(Manual.find("`([a-z]+)[` ]", String.join(" ", cells))))
                .containsExactlyInAnyOrderElementsOf(COMMANDS.keySet().stream()
                        .filter(name -> !name.equals("help"))
                        .toList());
    }

    @Test
    void everyPackageIsListed() throws IOException {
        String table = page("development").text();
        Path root = Path.of("src/main/java/io/pgsoak");
        try (Stream<Path> paths = Files.walk(root)) {
            assertThat(paths.filter(Files::isDirectory)
                            .skip(1)
                            .map(path -> root.relativize(path).toString().replace('/', '.')))
                    .containsExactlyInAnyOrderElementsOf(Manual.find(
                            "(?m)^\\| `([a-z.]+)` \\|",
                            table.split("## Packages", 2)[1].split("\n#", 2)[0]));
        }
    }

    @Test
    void theReadmeLeadsToEveryPage() throws IOException {
        assertThat(Manual.at(Path.of("README.md")).links())
                .containsAll(
                        Manual.pages().stream().skip(1).map(Manual::toString).toList());
    }

    @ParameterizedTest
    @MethodSource(PAGES)
    void itsLinksLeadSomewhere(Manual page) {
        for (String link : page.links()) {
            List<String> parts = Splitter.on('#').splitToList(link);
            Path target = parts.get(0).isEmpty() ? page.path() : page.path().resolveSibling(parts.get(0));

            assertThat(target).exists();
            if (parts.size() > 1) {
                assertThat(Manual.at(target).anchors()).as(link).contains(parts.get(1));
            }
        }
        assertThat(Manual.find("(?<![\\w/])((?:examples|src/bench)/[\\w./-]*\\w)", page.text()))
                .allSatisfy(file -> assertThat(Path.of(file)).exists());
    }

    @ParameterizedTest
    @MethodSource(PAGES)
    void itsCommandsAreUnderstood(Manual page) {
        String shell = String.join("", page.blocks("sh")).replace("\\\n", " ");
        for (String line : Manual.find("(?m)^(?:sudo |\\w+=\\S+ )?(?:\\./)?pgsoak (.*?)(?: +[#>|] .*)?$", shell)) {
            String[] words = new StringTokenizer(line)
                    .setQuoteMatcher(StringMatcherFactory.INSTANCE.quoteMatcher())
                    .getTokenArray();

            assertThat(commandLine().parseArgs(words).hasSubcommand()).as(line).isTrue();
        }
        // In a sentence, a command need not be complete.
        for (String span : page.spans()) {
            for (String name : Manual.find("^(?:\\./)?(?:pgsoak )?([a-z]+) .*--", span)) {
                if (COMMANDS.containsKey(name)) {
                    assertThat(Manual.find(" (--[a-z-]+)", span))
                            .as(span)
                            .isSubsetOf(COMMANDS.get(name)
                                    .getCommandSpec()
                                    .optionsMap()
                                    .keySet());
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource(PAGES)
    void itsKeysExist(Manual page) {
        String groups = KEYS.propertyStream().map(Map.Entry::getKey).collect(Collectors.joining("|"));
        Stream<String> named = Manual.find("(?:`|--set '?)((?:" + groups + ")(?:\\.\\w+)+)", page.text()).stream()
                .filter(name -> !name.matches(".*\\.(json|csv|yml)|experiment\\.drill"));
        Stream<String> shown = page.blocks("yaml").stream()
                .flatMap(block -> keysIn("", Yaml.parse(page.toString(), block.getBytes(UTF_8))));

        assertThat(Stream.concat(named, shown).filter(key -> !isKey(key))).isEmpty();
    }

    private static Stream<String> keysIn(String prefix, JsonNode node) {
        return node.propertyStream()
                .flatMap(entry -> Stream.concat(
                        Stream.of(prefix + entry.getKey()), keysIn(prefix + entry.getKey() + ".", entry.getValue())));
    }

    /** Below a key without a default, and below Dropwizard's, any name may stand. */
    private static boolean isKey(String key) {
        JsonNode node = KEYS;
        for (String part : Splitter.on('.').split(key)) {
            node = node.isNull() ? node : node.path(part);
        }
        return !node.isMissingNode() || key.matches("(server|logging)\\..*");
    }

    private static CommandLine commandLine() {
        return new CommandLine(Main.class).setOverwrittenOptionsAllowed(true);
    }

    private static Manual page(String name) {
        return Manual.at(Path.of("docs", name + ".md"));
    }
}
