package io.pgsoak.report.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.model.Consistency;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.Json;
import io.pgsoak.report.compare.ComparedRun;
import io.pgsoak.store.RunWriter;
import io.pgsoak.testing.Simulation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTest {
    private static final String PASSWORD = "hunter2";
    private static final String RELATION = "=cmd|' /C calc'!A0";
    private static final List<String> FORMULAS = List.of("=1+1", "+1", "-1", "@SUM(A1)", "\tx", "\rx", " =1", "'x");
    private static final List<String> PLAIN = List.of("a,\"b\"\r\nc", "x;=1", "größe 表", "</script>");
    private static final Set<TableFormat> BOTH = EnumSet.allOf(TableFormat.class);
    private static final int TRANSACTIONS = 140 * 100;

    @TempDir
    static Path home;

    private static Simulation run;
    private static Path export;

    @TempDir
    Path scratch;

    @BeforeAll
    static void record() {
        run = new Simulation(home, "target.url=postgres://me:" + PASSWORD + "@localhost/db")
                .run(
                        150,
                        second -> second >= 100 && second < 110 ? 0 : 100,
                        second -> List.of(
                                new Reading(Metric.WAL_BYTES.of(), 1000.0 * second),
                                new Reading(Metric.BLOAT_GROWTH_BYTES.of(), -2.5),
                                new Reading(Metric.RELATION_SIZE_BYTES.of(RELATION, "table"), 5e12)));
        try (RunWriter writer = run.store().writer(Simulation.ID)) {
            writer.append(Stream.concat(FORMULAS.stream(), PLAIN.stream())
                    .map(text ->
                            EngineOutput.of(Event.of(Event.Kind.NOTE, Simulation.START.plusSeconds(7), "me", text)))
                    .toList());
            writer.append(IntStream.range(0, 9)
                    .mapToObj(i -> EngineOutput.of(new Event(
                            Event.Kind.CHECKPOINT,
                            Simulation.START.plusSeconds(i),
                            Simulation.START.plusSeconds(140),
                            "timed",
                            "number " + i,
                            Map.of("bytes", -1.0 * i))))
                    .toList());
        }
        run.finish(new Consistency(List.of()));
        export = export(run, home.resolve("new/export"), RowLength.FINEST, () -> {});
    }

    @AfterAll
    static void close() {
        run.close();
    }

    @Test
    void theTablesAddUpToTheSummary() throws IOException {
        assertThat(json(export.resolve("summary.json")).path("transactions").asInt())
                .isEqualTo(TRANSACTIONS);
        assertThat(sum(export, "series/transactions", "value")).isEqualTo(TRANSACTIONS);
        assertThat(sum(export, "latency", "count")).isEqualTo(TRANSACTIONS);
        assertThat(csv(export, "series/throughput_tps")).hasSize(150);
        assertThat(Files.readString(export.resolve("series/wal_bytes.csv"))).startsWith("""
                "run","time","elapsed_seconds","step_seconds","unit","value","over_seconds","per_second",\
                "min_per_second","max_per_second"\r
                "20260101-000000","2026-01-01T00:00:05.000Z",5,1,"bytes",5000,5,1000,1000,1000\r
                """);
        assertThat(column(export, "alerts", "name")).contains("throughput_stall");
        assertThat(column(export, "relations", "end_bytes")).containsExactly("5000000000000");
    }

    @Test
    void everyTableIsThereInBothFormatsAndNoneHoldsASecret() throws IOException {
        JsonNode files = json(export.resolve("export.json")).path("files");

        assertThat(files).hasSizeGreaterThan(30);
        for (JsonNode file : files) {
            String name = file.asText();
            assertThat(export.resolve(name)).content().doesNotContain(PASSWORD);
            if (name.endsWith(".csv")) {
                String table = name.replace(".csv", "");
                assertThat(json(export.resolve(table + ".json"))).hasSameSizeAs(csv(export, table));
            }
        }
        assertThat(export.resolve("export.json")).content().contains("me:****@").doesNotContain(PASSWORD);
    }

    @Test
    void textStaysTextAndNumbersStayNumbers() throws IOException {
        assertThat(column(export, "events", "text"))
                .containsAll(FORMULAS.stream().map(text -> "'" + text).toList())
                .containsAll(PLAIN);
        assertThat(json(export.resolve("events.json")).findValuesAsText("text"))
                .containsAll(FORMULAS)
                .containsAll(PLAIN);
        assertThat(column(export, "series/relation_size_bytes", "relation")).containsOnly("'" + RELATION);
        assertThat(export.resolve("series/bloat_growth_bytes.csv")).content().contains("\"bytes\",-2.5,-2.5,-2.5,0");
    }

    @Test
    void hdrHistogramReadsItsLogs() throws IOException {
        List<Histogram> all = histograms(export, "latency");

        assertThat(all).hasSize(140);
        assertThat(all.stream().mapToLong(Histogram::getTotalCount).sum()).isEqualTo(TRANSACTIONS);
        assertThat((double) all.get(0).getValueAtPercentile(99)).isCloseTo(1000, within(10.0));
        assertThat(Instant.ofEpochMilli(all.get(100).getStartTimeStamp())).isEqualTo(Simulation.START.plusSeconds(110));
        assertThat(Instant.ofEpochMilli(all.get(100).getEndTimeStamp())).isEqualTo(Simulation.START.plusSeconds(111));
        assertThat(histograms(export, "latency_by_type"))
                .extracting(Histogram::getTag)
                .containsOnly("new_order");
        assertThat(histograms(export, "service")).hasSize(140);
    }

    @Test
    void aStepKeepsTheTotalsAndTheStall() throws IOException {
        export(run, scratch, RowLength.parse("30s"), () -> {});

        assertThat(column(scratch, "series/throughput_tps", "min")).containsExactly("100", "100", "100", "0", "100");
        assertThat(sum(scratch, "series/transactions", "value")).isEqualTo(TRANSACTIONS);
        assertThat(histograms(scratch, "latency"))
                .extracting(Histogram::getTotalCount)
                .containsExactly(3000L, 3000L, 3000L, 2000L, 3000L);
    }

    @Test
    void whereSecondsHaveExpiredMinutesStandIn() throws IOException {
        try (Simulation old = new Simulation(scratch, "store.keepSeconds=2m", "alerts.window=10m")) {
            old.run(400, second -> 10).finish(new Consistency(List.of()));
            Path out = export(old.expire(Duration.ZERO), scratch.resolve("out"), RowLength.parse("10s"), () -> {});

            assertThat(column(out, "series/throughput_tps", "step_seconds"))
                    .startsWith("60")
                    .endsWith("10");
            assertThat(sum(out, "series/transactions", "value")).isEqualTo(4000);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"7s", "90s", "0s", "1500ms", "8d", "60", "soon"})
    void aStepMustFitTheHistory(String step) {
        assertThatThrownBy(() -> RowLength.parse(step)).hasMessage("--step cannot be '" + step + "'.");
    }

    @Test
    void eventsComeOnceHoweverTheyFallOnPages() throws IOException {
        try (ExportDirectory folder = new ExportDirectory(scratch)) {
            ExportTables exportTables = new ExportTables(folder, Simulation.ID, BOTH, () -> {});
            run.read(history -> {
                new EventTables(exportTables).write(history, 2);
                return true;
            });
            exportTables.finish();
            folder.publish();
        }

        assertThat(csv(scratch, "events")).hasSizeGreaterThan(21).isEqualTo(csv(export, "events"));
        assertThat(sum(scratch, "event_figures", "value")).isEqualTo(-36);
    }

    @Test
    void aLongTableIsCutIntoFiles() throws IOException {
        try (ExportDirectory folder = new ExportDirectory(scratch)) {
            TableWriter sheet = new TableWriter(folder, "t", List.of("n", "unknown"), BOTH, 2);
            IntStream.range(0, 4).forEach(n -> sheet.row(Arrays.asList(n, null)));
            sheet.finish();
            folder.publish();
        }

        assertThat(scratch.toFile().list()).containsOnly("t.csv", "t.json", "t.part002.csv", "t.part002.json");
        assertThat(Files.readString(scratch.resolve("t.part002.csv"))).isEqualTo("\"n\",\"unknown\"\r\n2,\r\n3,\r\n");
        assertThat(json(scratch.resolve("t.json")).findValuesAsText("n")).containsExactly("0", "1");
    }

    @Test
    void nothingIsOverwrittenOrLeftHalfWritten() throws IOException {
        Path mine = Files.writeString(scratch.resolve("summary.json"), "mine");
        int[] rows = {0};
        Runnable failing = () -> {
            if (++rows[0] > 200) {
                throw SoakException.unable("Stopped.", "");
            }
        };

        assertThatThrownBy(() -> export(run, scratch, RowLength.FINEST, () -> {}))
                .hasMessageContaining("is not empty");
        assertThatThrownBy(() -> export(run, mine, RowLength.FINEST, () -> {})).hasMessageContaining("not a directory");
        assertThatThrownBy(() -> export(run, scratch.resolve("out"), RowLength.FINEST, failing))
                .hasMessage("Stopped.");
        assertThat(scratch.toFile().list()).containsExactly("summary.json");
        assertThat(mine).hasContent("mine");
    }

    @Test
    void anExportGivesAComparisonWhatTheStoreDoes() throws IOException {
        assertThat(new ExportReader().read(export)).isEqualTo(run.read(ComparedRun::of));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                        | format       | "other"   | is not an export of pgsoak
            ``                        | version      | 2         | is from a newer pgsoak
            ``                        | version      | null      | it has no version
            ``                        | run          | []        | it holds no run
            /run                      | curve        | null      | a field of the run is null
            /run                      | seconds      | "long"    | 'run.seconds' is missing, or has a value
            /run                      | seconds      | 1e999     | negative or too large
            /run                      | state        | "asleep"  | 'run.state' is missing, or has a value
            /run                      | manifest     | null      | the manifest must be an object
            /run/curve                | tps          | [1]       | must be of one length
            /run/curve                | tps          | null      | an array of the curve is null
            /run/estimates/throughput | value        | -1        | in 'run.estimates.throughput', a value must be
            /run/estimates/p99/noise  | freedom      | 0         | degrees of freedom must be
            """)
    void aWrongFieldIsNamed(String object, String field, String value, String problem) throws IOException {
        JsonNode index = json(export.resolve("export.json"));
        ((ObjectNode) index.at(object)).put(field, "HERE");

        assertRefused(index.toString().replace("\"HERE\"", value), problem);
    }

    @Test
    void aDamagedFileIsRefused() throws IOException {
        String whole = Files.readString(export.resolve("export.json"));

        assertThatThrownBy(() -> new ExportReader().read(scratch)).hasMessageEndingWith("it has no export.json.");
        assertRefused("", "it is empty");
        assertRefused(whole.substring(0, whole.length() / 2), "cut short or is not JSON at line");
        assertRefused(whole + whole, "is not JSON");
        assertRefused("[".repeat(5000), "is not JSON");
        assertRefused(whole + " ".repeat(ExportReader.MAX_BYTES), "is larger than the 2 MB");
    }

    private void assertRefused(String index, String problem) throws IOException {
        Files.writeString(scratch.resolve("export.json"), index);
        assertThatThrownBy(() -> new ExportReader().read(scratch))
                .hasMessageContaining(problem)
                .isInstanceOfSatisfying(
                        SoakException.class, e -> assertThat(e.kind()).isEqualTo(SoakException.Kind.BAD_INPUT));
    }

    private static Path export(Simulation simulation, Path out, RowLength step, Runnable checkpoint) {
        return simulation.read(history -> {
            try {
                return Path.of(
                        new Exporter(step, BOTH, checkpoint).write(history, out).directory());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static JsonNode json(Path file) throws IOException {
        return Json.read(Files.readString(file));
    }

    private static List<Map<String, String>> csv(Path directory, String table) throws IOException {
        try (MappingIterator<Map<String, String>> rows = new CsvMapper()
                .readerForMapOf(String.class)
                .with(CsvSchema.emptySchema().withHeader())
                .readValues(directory.resolve(table + ".csv").toFile())) {
            return rows.readAll();
        }
    }

    private static List<String> column(Path directory, String table, String column) throws IOException {
        return csv(directory, table).stream().map(row -> row.get(column)).toList();
    }

    private static double sum(Path directory, String table, String column) throws IOException {
        return column(directory, table, column).stream()
                .mapToDouble(Double::parseDouble)
                .sum();
    }

    private static List<Histogram> histograms(Path directory, String log) throws IOException {
        List<Histogram> all = new ArrayList<>();
        try (HistogramLogReader reader = new HistogramLogReader(
                directory.resolve("histograms/" + log + ".hlog").toFile())) {
            while (reader.nextIntervalHistogram() instanceof Histogram next) {
                all.add(next);
            }
        }
        return all;
    }
}
