package io.pgsoak.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.app.Exit;
import io.pgsoak.diagnosis.verdict.LimitResult;
import io.pgsoak.model.Event;
import io.pgsoak.model.Run;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BrokenLimitTest {
    @Test
    void itEndsADaemonsRunForGoodAfterAResume(@TempDir Path directory) throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        database.execute("CREATE TABLE divisor AS SELECT 1 AS n");
        String url = "target.url=" + database.url();
        String script = "workload.script="
                + Files.writeString(directory.resolve("divide.sql"), "SELECT 1 / n FROM public.divisor;");
        try (LiveSoak first = new LiveSoak(
                directory,
                url,
                script,
                "workload.type=pgbench",
                "label=first",
                "sampling.interval=1s",
                "sampling.queries.quotient=SELECT 1 / n FROM public.divisor",
                "limits.maxQuery.quotient=1",
                "limits.maxErrors=60",
                "limits.failFast=true")) {
            assertThat(first.awaitSeconds(1).events(Event.Kind.STOP_ORDERED)).isEmpty();
        }
        database.execute("UPDATE divisor SET n = 0");
        try (LiveSoak second = new LiveSoak(directory, url, script, "workload.type=pgbench", "label=second")) {
            Summary summary = second.awaitEnd();
            assertThat(summary.label()).isEqualTo("first");
            assertThat(summary.state()).isEqualTo(Run.State.STOPPED);
            assertThat(summary.remark())
                    .isEqualTo("The run was ended early, since limits.maxErrors could no longer be met.");
            assertThat(summary.limits()).extracting(LimitResult::passed).containsExactly(false, null);
            assertThat(Exit.of(summary)).isEqualTo(Exit.BAD_ANSWER);
            assertThat(second.isDue()).isFalse();
        }
    }
}
