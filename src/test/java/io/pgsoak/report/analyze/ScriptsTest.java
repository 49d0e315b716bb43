package io.pgsoak.report.analyze;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Tick;
import io.pgsoak.report.AlertView;
import io.pgsoak.report.analyze.input.ScriptSums;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** pgbench's log names each transaction's script, and each is judged by itself. */
class ScriptsTest {
    /** One thread's log: each second has 20 transactions of script 0, and every tenth second one of script 1. */
    private static String log(int client, int seconds, IntFunction<String> rareLatency) {
        StringBuilder log = new StringBuilder();
        int count = 0;
        for (int second = 0; second < seconds; second++) {
            for (int i = 0; i < (second % 10 == 0 && rareLatency != null ? 21 : 20); i++) {
                log.append("%d %d %s %d %d %d%n"
                        .formatted(
                                client,
                                ++count,
                                i < 20 ? "2000" : rareLatency.apply(second),
                                i / 20,
                                Texts.EPOCH + second,
                                40_000 * i));
            }
        }
        return log.toString();
    }

    @Test
    void aRareScriptThatAlwaysFailsIsAProblem() {
        Analysis analysis = Texts.analyze(log(0, 600, second -> "failed"), log(1, 600, null));
        assertThat(analysis.alerts())
                .extracting(AlertView::name, AlertView::subject)
                .containsExactly(tuple(AlertName.ERRORS_RISING, "script 1"));
        assertThat(analysis.verdict()).isEqualTo(Verdict.Answer.UNSUSTAINABLE);
    }

    @Test
    void soIsOneThatGetsEverSlowerAndOneThatIsSlowButLevelIsNot() {
        assertThat(Texts.analyze(log(0, 1200, second -> Integer.toString(5000 + 50 * second)))
                        .alerts())
                .extracting(AlertView::name, AlertView::subject)
                .containsExactly(tuple(AlertName.LATENCY_RISING, "script 1"));
        assertThat(Texts.analyze(log(0, 1200, second -> "900000")).alerts()).isEmpty();
    }

    @Test
    void mergingTheSecondsOfALongRunLosesNothing() {
        ScriptSums sums = new ScriptSums();
        for (int second = 0; second < 200_000; second++) {
            sums.add(second, second % 2, 1, 0.5, 0);
        }
        List<Tick.TypeSums> all = sums.between(0, 200_000);
        assertThat(all).hasSizeLessThanOrEqualTo(50_000);
        assertThat(all.stream()
                        .filter(step -> step.type().equals("script 1"))
                        .mapToDouble(Tick.TypeSums::done)
                        .sum())
                .isEqualTo(100_000);
    }
}
