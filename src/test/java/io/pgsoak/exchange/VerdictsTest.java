package io.pgsoak.exchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.io.Resources;
import io.pgsoak.exchange.format.Hints;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Severity;
import io.pgsoak.report.AlertView;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** What {@code analyze} concludes from logs of runs that went wrong. */
class VerdictsTest {
    @Test
    void anAbortedRunFails() throws IOException {
        Analysis analysis = resource("aborted.log");
        assertThat(analysis.aborted()).startsWith("client 1 aborted in command 4 (SQL) of script 0");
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

    private static Analysis resource(String name) throws IOException {
        return Texts.analyze(
                Hints.NONE, note -> {}, Resources.toByteArray(Resources.getResource(VerdictsTest.class, name)));
    }
}
