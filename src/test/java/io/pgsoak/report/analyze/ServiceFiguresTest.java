package io.pgsoak.report.analyze;

import static io.pgsoak.report.analyze.Texts.EPOCH;
import static io.pgsoak.report.analyze.Texts.analyze;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The latency, lag and failures in each format. */
class ServiceFiguresTest {
    /** A row is written for each of five seconds. In it, {@code #} is the second, {@code @} its epoch and {@code ~} a line end. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            | progress: #.0 s, 10.0 tps, lat 8.000 ms stddev 1.0, 2 failed, lag 3.000 ms, 4 skipped, 7 retried, 9 retries | 8 | 3 | 10 | 20
            | progress: #,0 s, 10,0 tps, lat 8,500 ms stddev 1,0                    | 8.5 |     |    | 0
            | 0 # 8000 0 @ 5 3000~1 # failed 0 @ 6 70~2 # skipped 0 @ 7 90000       | 8   | 3   | 5  | 5
            | 0 # 8000 0 @ 5 2~1 # 4000 0 @ 6 0~2 # deadlock 0 @ 7 9                | 6   |     | 5  | 0
            | @ 10 80000 640000000 8000 8000                                        | 8   |     |    | 0
            | @ 14 80000 640000000 8000 8000 30000 90000000 3000 3000 4             | 8   | 3   |    | 20
            | @ 10 80000 640000000 8000 8000 0 0 0 0 0 7 9 2 1                      | 8   |     | 15 | 0
            | @ 10 80000 640000000 8000 8000 0 0 0 0 0 0 0 0 0                      | 8   |     |    | 0
            | [ #s ] thds: 8 tps: 10.00 qps: 9.0 (r/w/o: 1/2/3) lat (ms,95%): 8.00 err/s: 2.00 reconn/s: 0.00 | 8 | | 10 | 0
            | [ #s] threads: 8, tps: 10.00, reads: 1.0, writes: 0.0, response time: 8.00ms (95%), errors: 2.00, reconnects: 0.00 | 8 | | 10 | 0
            | #,56,10.00,600.75,100.25,200.25,300.25,8.00,2.00,0.00                 | 8   |     | 10 | 0
            run,elapsed,latency,dblatency,ttype,rbk,dskipped,error | 7,#000,8,5,PAYMENT,0,0,0~7,#001,90,90,PAYMENT,0,0,1~7,#002,70,70,DELIVERY_BG,0,0,0 | 8 | | 5 | 0
            ttype,second,numtrans,sumlatencyms,minlatencyms,maxlatencyms,sumdelayms | PAYMENT,#,10,80,1,9,30~DELIVERY_BG,#,1,900,1,9,900 | 8 | 3 | | 0
            Time (seconds),Throughput (requests/second),Minimum Latency (millisecond),Average Latency (millisecond) | #,10.000,1.000,8.000 | 8 | | | 0
            Time (seconds),Requests,Throughput (requests/second),Average Latency (microseconds) | #,10,10,000,8000 | 8 | | | 0
            time(sec), throughput(req/sec), avg_lat(ms), min_lat(ms) | #,10,000,8,500,1,000 | 8.5 | | | 0
            Transaction Name,Start Time (microseconds),Latency (microseconds) | Payment,@,000001,8000 | 8 | | | 0
            time,tps,p99_latency_ms,avg_latency_ms,lag_us,errors | #,10,90,8,3000,2   | 8   | 3   | 10 | 0
            time,tps,latency,lag_ms                              | #,10,8 ms,3000us   | 8   | 3   |    | 0
            time,tps,latency_ms,lag~-,-,ms,s                     | #,10,8,0.003       | 8   | 3   |    | 0
            time,tps,replica_lag_s                               | #,10,4             |     |     |    | 0
            """)
    void areRead(String header, String row, Double latencyMillis, Double lagMillis, Long errors, long skipped) {
        String text = (header == null ? "" : header.replace('~', '\n') + "\n")
                + IntStream.rangeClosed(1, 5)
                        .mapToObj(second -> row.replace("#", Integer.toString(second))
                                        .replace("@", Long.toString(EPOCH + second))
                                        .replace('~', '\n')
                                + "\n")
                        .collect(Collectors.joining());
        for (int copies = 1; copies <= 2; copies++) {
            Analysis analysis = copies == 1 ? analyze(text) : analyze(text, text);
            assertThat(analysis.meanLatencyMillis()).isEqualTo(latencyMillis);
            assertThat(analysis.meanLagMillis()).isEqualTo(lagMillis);
            assertThat(analysis.errors()).isEqualTo(errors == null ? null : errors * copies);
            assertThat(analysis.skipped()).isEqualTo(skipped * copies);
        }
    }

    @Test
    void eachTransactionWeighsTheSameAcrossThreadsAndShortIntervals() {
        assertThat(analyze("t,tps,latency_ms\n1,30,4\n2,30,4\n", "t,tps,latency_ms\n1,10,8\n2,10,8\n")
                        .meanLatencyMillis())
                .isEqualTo(5);
        assertThat(analyze("t,tps,latency_ms\n0.5,30,4\n1.0,10,8\n1.5,0,0\n2.0,40,5\n")
                        .meanLatencyMillis())
                .isEqualTo(5);
    }

    @Test
    void oneThreadsFailuresCountThoughAnotherShowsNone() {
        String rows = """
                %1$d 10 80000 640000000 8000 8000 0 0 0 0 0 0 0 %3$d 0
                %2$d 10 80000 640000000 8000 8000 0 0 0 0 0 0 0 0 0
                """;
        assertThat(analyze(rows.formatted(EPOCH, EPOCH + 1, 4), rows.formatted(EPOCH, EPOCH + 1, 0))
                        .errors())
                .isEqualTo(4);
    }

    @Test
    void columnsThatAreInDoubtAreLeftOutWithARemark() {
        List<String> notes = new ArrayList<>();
        Analysis analysis = analyze(
                FormatHints.NONE, notes::add, "t,tps,latency,errors\n1,9,4,0\n2,9,4,3\n3,9,4,3\n".getBytes(UTF_8));
        assertThat(analysis.meanLatencyMillis()).isNull();
        assertThat(analysis.errors()).isNull();
        assertThat(String.join(" ", notes)).contains("'errors' never falls", "'latency' names no unit");
    }

    @Test
    void thePartialSecondsOfALogCountOnlyInTheTotals() {
        Analysis analysis = analyze(IntStream.range(97, 403)
                .mapToObj(n ->
                        "0 %d %d 0 %d %d\n".formatted(n, n < 100 ? 900_000 : 2000, EPOCH + n / 100, n % 100 * 10_000))
                .collect(Collectors.joining()));
        assertThat(Texts.figures(analysis)).isEqualTo("5x1 100.0 0.000 0");
        assertThat(analysis.meanLatencyMillis()).isEqualTo(2);
        assertThat(analysis.partialSeconds()).isEqualTo(2);
        assertThat(analysis.transactions()).isEqualTo(306);
    }
}
