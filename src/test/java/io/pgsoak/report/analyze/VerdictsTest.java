package io.pgsoak.report.analyze;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.io.Resources;
import io.pgsoak.diagnosis.verdict.Check;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Severity;
import io.pgsoak.report.AlertView;
import java.io.IOException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What {@code analyze} concludes from logs of runs that went wrong. */
class VerdictsTest {
    @Test
    void anAbortedRunFails() throws IOException {
        Analysis analysis = resource("aborted.log");
        assertThat(analysis.aborted()).startsWith("client 1 aborted in command 4 (SQL) of script 0");
        assertThat(check(analysis, "availability").evidence())
                .startsWith("The run was aborted, and its reports cover 45s");
        assertThat(AnalysisText.render(analysis)).startsWith("Verdict       UNSUSTAINABLE");
        assertThat(analysis.fails()).isTrue();
    }

    @Test
    void aCollapseWithinThreeMinutesIsAProblem() throws IOException {
        Analysis analysis = resource("collapse.log");
        assertThat(analysis.alerts())
                .extracting(AlertView::name, AlertView::severity, AlertView::resolvedAt)
                .contains(tuple(AlertName.THROUGHPUT_DECAY, Severity.PROBLEM, null));
        assertThat(analysis.fails()).isTrue();
    }

    @Test
    void aLongStallThatIsOverIsNoFall() throws IOException {
        assertThat(resource("long-stall.log.gz").alerts())
                .extracting(AlertView::name)
                .containsExactly(AlertName.THROUGHPUT_STALL);
    }

    @Test
    void aLoadThatFallsEverFurtherBehindItsScheduleIsAProblem() throws IOException {
        Analysis analysis = resource("lagging.log");
        assertThat(analysis.alerts()).extracting(AlertView::name).contains(AlertName.RATE_NOT_MET);
        assertThat(names(analysis, Check.Status.FAILING)).contains("throughput");
    }

    @Test
    void aHealthyHourIsInconclusiveOnlyForWhatNoFileShows() {
        Analysis analysis = Texts.analyze(hour(second -> "lat 900.0 ms stddev 1.0, 0 failed"));
        assertThat(analysis.verdict()).isEqualTo(Verdict.Answer.INCONCLUSIVE);
        assertThat(names(analysis, Check.Status.OK))
                .containsExactly("throughput", "latency", "errors", "availability", "duration");
        assertThat(names(analysis, Check.Status.UNKNOWN)).containsExactly("vacuum", "growth");
    }

    @Test
    void whatAShortAndBareFileCannotShowIsUnknown() {
        assertThat(names(Texts.analyze("t,tps\n1,5\n2,5\n3,5\n"), Check.Status.UNKNOWN))
                .containsExactly("throughput", "latency", "errors", "duration", "vacuum", "growth");
    }

    @Test
    void latencyFailuresAndSkippedTransactionsEachFailTheirCheck() {
        assertThat(failing(hour(second -> "lat " + second / 2 + ".5 ms stddev 1.0, 0 failed")))
                .containsExactly("latency");
        assertThat(failing(hour(second -> "lat 4.0 ms stddev 1.0, 300 failed"))).containsExactly("errors");
        assertThat(failing(hour(second -> "lat 4.0 ms stddev 1.0, 0 failed, lag 1.0 ms, 300 skipped")))
                .containsExactly("throughput");
    }

    @Test
    void anAbortBelongsToItsOwnRun() {
        String run = "progress: 1772668771.0 s, 9.0 tps\nprogress: 1772668772.0 s, 9.0 tps\ntransaction type: x\n";
        Analysis analysis = Texts.analyze(run + run.replace("177266", "177277")
                + "pgbench: error: Run was aborted; the above results are incomplete.\n");
        assertThat(analysis.runs()).extracting(Analysis::fails).containsExactly(false, true);
        assertThat(check(analysis, "availability").evidence()).startsWith("Run 2: The run was aborted");
        assertThat(analysis.fails()).isTrue();
    }

    @Test
    void sysbenchThatGivesUpFails() {
        assertThat(failing("""
                        [ 1s ] thds: 8 tps: 9.00 qps: 9
                        [ 2s ] thds: 8 tps: 9.00 qps: 9
                        FATAL: `thread_run' function failed: oltp_common.lua:469: SQL error
                        """)).containsExactly("availability");
    }

    /** Reports of 100 tps, every five seconds, with some more words. */
    private static String hour(IntFunction<String> rest) {
        return IntStream.rangeClosed(1, 720)
                .mapToObj(i -> "progress: " + 5 * i + ".0 s, 100.0 tps, " + rest.apply(5 * i) + "\n")
                .collect(Collectors.joining());
    }

    private static List<String> failing(String text) {
        return names(Texts.analyze(text), Check.Status.FAILING);
    }

    private static List<String> names(Analysis analysis, Check.Status status) {
        return analysis.checks().stream()
                .filter(check -> check.status() == status)
                .map(Check::name)
                .toList();
    }

    private static Check check(Analysis analysis, String name) {
        return analysis.checks().stream()
                .filter(check -> check.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static Analysis resource(String name) throws IOException {
        return Texts.analyze(
                FormatHints.NONE, note -> {}, Resources.toByteArray(Resources.getResource(VerdictsTest.class, name)));
    }
}
