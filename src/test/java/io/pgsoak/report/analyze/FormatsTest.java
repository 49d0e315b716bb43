package io.pgsoak.report.analyze;

import static io.pgsoak.report.analyze.Texts.EPOCH;
import static io.pgsoak.report.analyze.Texts.analyze;
import static io.pgsoak.report.analyze.Texts.figures;
import static io.pgsoak.report.analyze.Texts.rows;
import static io.pgsoak.report.analyze.Texts.transactions;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.pgsoak.model.SoakException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** One run, written in every format, and each of those saved in every way. */
class FormatsTest {
    private static final String BY_SECONDS = "10x1 20.0 0.401 1";
    private static final String BY_TENS = "10x10 20.0 0.401 10";

    // Where the ends may be partial. The last is low, and the first is not.
    private static final String INNER_SECONDS = "10x1 20.5 0.431 1";
    private static final String BUT_LAST_SECOND = "10x1 20.4 0.407 1";
    private static final String BUT_LAST_TEN = "10x10 20.4 0.407 10";

    record Example(String format, String figures, String text) {
        @Override
        public String toString() {
            return format + ": " + text.lines().findFirst().orElseThrow();
        }
    }

    static final List<Example> EXAMPLES = List.of(
            new Example(
                    "pgbench-progress",
                    BY_TENS,
                    "pgbench (18.1)\nstarting vacuum...end.\n"
                            + rows((i, n) -> "progress: %d.0 s, %d.0 tps, lat 4.166 ms stddev 1.188, 0 failed"
                                    .formatted(10 * i + 10, n))
                            + "transaction type: x\ntps = 20.000000 (without initial connection time)\n"),
            new Example(
                    "pgbench-progress",
                    BY_SECONDS,
                    rows((i, n) ->
                            "progress: %d.%d s, %d.0 tps, lat 0.0 ms stddev -nan".formatted(EPOCH + i, 497 + i, n))),
            new Example(
                    "pgbench-log",
                    INNER_SECONDS,
                    transactions((s, n) -> "%d %d 6245 0 %d %d".formatted(n % 3, n, EPOCH + s, n * 1000))),
            new Example(
                    "pgbench-log",
                    INNER_SECONDS,
                    transactions((s, n) -> "0 %d 6245 0 %d %d 517 2\n1 %d %s 0 %d 99 5217 0"
                            .formatted(
                                    n,
                                    EPOCH + s,
                                    n * 1000,
                                    n,
                                    List.of("skipped", "failed", "deadlock").get(n % 3),
                                    EPOCH + s))),
            new Example("pgbench-aggregate", BUT_LAST_TEN, rows((i, n) -> aggregate(EPOCH + 10 * i, 10 * n))),
            new Example(
                    "pgbench-aggregate", INNER_SECONDS, rows((i, n) -> aggregate(EPOCH + i, n + 7) + " 9 81 1 3 7")),
            new Example(
                    "pgbench-aggregate",
                    INNER_SECONDS,
                    rows((i, n) -> aggregate(EPOCH + i, n) + " 9 81 1 3 7 0 0 4 0")),
            new Example(
                    "benchmarksql-5",
                    BUT_LAST_SECOND,
                    "run,elapsed,latency,dblatency,ttype,rbk,dskipped,error\n"
                            + transactions((s, n) ->
                                    "7,%d,9,9,PAYMENT,0,0,0\n7,%<d,9,9,DELIVERY_BG,0,0,0\n7,%<d,9,9,NEW_ORDER,0,0,1"
                                            .formatted(n * 10))),
            new Example(
                    "benchmarksql-6",
                    BUT_LAST_TEN,
                    "ttype,second,numtrans,sumlatencyms,minlatencyms\n"
                            + rows((i, n) -> n == 0
                                    ? ""
                                    : "NEW_ORDER,%d,%d,5,1\nDELIVERY_BG,%1$d,9,5,1\nNEW_ORDER,%1$d,%2$d,5,1"
                                            .formatted(10 * i + 10, 5 * n))),
            new Example(
                    "benchbase",
                    BUT_LAST_SECOND,
                    "Time (seconds),Requests,Throughput (requests/second),Minimum Latency (microseconds)\n"
                            + rows((i, n) -> "%d,%d,%<d.000,304".formatted(i, n))),
            new Example(
                    "benchbase",
                    BUT_LAST_TEN,
                    "time(sec), throughput(req/sec), avg_lat(ms)\n"
                            + rows((i, n) -> "%d,%d,000,1021,065".formatted(10 * i, n))),
            new Example(
                    "benchbase-raw",
                    BUT_LAST_SECOND,
                    "Transaction Type Index,Transaction Name,Start Time (microseconds),Latency (microseconds)\n"
                            + transactions((s, n) -> "4,Payment,%d.%06d,1138".formatted(EPOCH + s, 900_000 + n))),
            new Example(
                    "benchbase-raw",
                    BUT_LAST_SECOND,
                    "transaction type (index in config file), start time (microseconds),latency (microseconds)\n"
                            + transactions((s, n) -> "4,%d,1138".formatted(n * 10_000))),
            new Example(
                    "sysbench",
                    BY_SECONDS,
                    rows((i, n) -> "[ %ds ] thds: 8 tps: %d.00 qps: 999.30 (r/w/o: 1/2/3)\n[ %1$ds ] queue length: 0"
                            .formatted(i + 1, n))),
            new Example(
                    "sysbench",
                    BY_TENS,
                    rows((i, n) ->
                            "[%4ds] threads: 16, tps: %d.00, reads: 31859.60, writes: 0.00".formatted(10 * i + 10, n))),
            new Example(
                    "sysbench",
                    BY_SECONDS,
                    "Threads started!\n"
                            + rows((i, n) ->
                                    "%d,56,%d.00,600.75,100.25,200.25,300.25,14.97,3.00,0.00".formatted(i + 1, n))),
            new Example(
                    "hammerdb",
                    BY_SECONDS,
                    "Hammerdb Transaction Counter Log @ Thu Jun 30 22:43:09 CEST 2022\n0 SQL Server tpm @ Thu Jun 30 22:43:09 CEST 2022\n"
                            + rows((i, n) ->
                                    "%d SQL Server tpm @ Thu Jun 30 22:43:%d CEST 2022".formatted(60 * n, 10 + i))),
            new Example(
                    "hammerdb",
                    BY_TENS,
                    "Transaction Counter Started\n0 MySQL tpm\n" + rows((i, n) -> 60 * n + " MySQL tpm")
                            + "Vuser 1:TEST RESULT : System achieved 5614 NOPM from 17145 MySQL tpm\n"),
            new Example(
                    "db_bench", BY_TENS, "secs_elapsed,interval_qps\n" + rows((i, n) -> (10 * i + 10) + "," + 10 * n)),
            new Example("csv", BY_SECONDS, rows((i, n) -> i + "," + n)),
            new Example("csv", BY_SECONDS, "elapsed_ms,latency,tps\n" + rows((i, n) -> (i + 1) * 1000 + ",1.5," + n)),
            new Example(
                    "csv",
                    BY_TENS,
                    "host,time,commits\n" + rows((i, n) -> "db," + (EPOCH + 10 * i) * 1000 + "," + 10 * n)),
            new Example(
                    "csv",
                    BY_TENS,
                    "timestamp,tpm\n" + rows((i, n) -> Instant.ofEpochSecond(EPOCH + 10 * i) + "," + 60 * n)),
            new Example(
                    "csv",
                    BY_SECONDS,
                    "time,rate\n" + rows((i, n) -> (i < 5 ? "23:59:5" + (5 + i) : "00:00:0" + (i - 5)) + "," + n)),
            new Example(
                    "csv",
                    BY_SECONDS,
                    "# seconds tps\n" + rows((i, n) -> "%d.5  %d\n%d.0  %d".formatted(i, 2 * n, i + 1, 0))));

    private static final Map<String, UnaryOperator<String>> HABITS = Map.of(
            "a byte-order mark and CRLF", text -> "\uFEFF" + text.replace("\n", "\r\n"),
            "old line ends", text -> text.replace('\n', '\r'),
            "no last line end", String::stripTrailing,
            "a title and blank rows", text -> "Soak test, 3 March\n\n" + text.replace("\n", "\n \n"),
            "other lines", text -> text.replace("\n", "\nWARNING: terminating connection 42\n"),
            "a label", text -> text.replaceAll("(?m)^", "bench-1  | "),
            "a timestamp", text -> text.replaceAll("(?m)^", "[pod/a/b] 2026-03-04T10:00:00.123Z "),
            "a logger's prefix", text -> text.replaceAll("(?m)^", "2026-03-04 10:00:00,123 INFO "),
            "colours", text -> text.replaceAll("(?m)^(.+)$", "\033[1;32m$1\033[0m"),
            "a cut line after the last",
                    text -> text
                            + text.lines().reduce((a, b) -> b).orElseThrow().substring(0, 1));

    @ParameterizedTest
    @FieldSource("EXAMPLES")
    void isReadHoweverItWasSaved(Example example) throws IOException {
        Analysis clean = analyze(example.text());
        assertThat(clean.format()).isEqualTo(example.format());
        assertThat(figures(clean)).isEqualTo(example.figures());
        assertThat(clean.transactions()).isEqualTo(200L * clean.intervalSeconds());
        assertThat(clean.unknownSeconds()).isZero();
        assertThat(clean.runs()).isEmpty();
        HABITS.forEach((habit, save) ->
                assertThat(analyze(save.apply(example.text()))).as(habit).isEqualTo(clean));

        byte[] bytes = example.text().getBytes(UTF_8);
        ByteArrayOutputStream members = new ByteArrayOutputStream();
        members.write(gzip(Arrays.copyOfRange(bytes, 0, 20)));
        members.write(gzip(Arrays.copyOfRange(bytes, 20, bytes.length)));
        for (byte[] saved : List.of(members.toByteArray(), example.text().getBytes(StandardCharsets.UTF_16))) {
            assertThat(analyze(FormatHints.NONE, note -> {}, saved)).isEqualTo(clean);
        }
    }

    @ParameterizedTest
    @FieldSource("EXAMPLES")
    void twoFilesAreSummedAndTwoRunsInOneAreNot(Example example) {
        Analysis summed = analyze(example.text(), example.text());
        Analysis one = analyze(example.text());
        assertThat(summed.intervals()).isEqualTo(10);
        assertThat(summed.transactions()).isEqualTo(2 * one.transactions());
        assertThat(summed.throughput().tps()).isCloseTo(2 * one.throughput().tps(), within(1e-4));
        assertThat(summed.throughput().cv()).isEqualTo(one.throughput().cv());
        assertThat(summed.runs()).isEmpty();

        String later = example.text().replace("177266", "177277");
        Analysis appended = analyze(example.text() + later);
        assertThat(appended.runs()).map(Texts::figures).containsExactly(example.figures(), example.figures());
        assertThat(appended.intervals()).isEqualTo(20);
        assertThat(appended.throughput().tps()).isEqualTo(one.throughput().tps());
    }

    @Test
    void aCutGzipIsRefused() throws IOException {
        byte[] whole = gzip(EXAMPLES.get(2).text().getBytes(UTF_8));
        assertThatThrownBy(() -> analyze(FormatHints.NONE, note -> {}, Arrays.copyOf(whole, whole.length / 2)))
                .isInstanceOf(SoakException.class)
                .hasMessageMatching("file1, line \\d+: the compressed data is cut off.*");
    }

    static String aggregate(long start, int count) {
        return count == 0
                ? start + " 0 0 0 0 0"
                : "%d %d %d %d 900 1100".formatted(start, count, count * 1000, count * 1_000_000L);
    }

    private static byte[] gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }
}
