package io.pgsoak.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.history.RunHistory;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Run;
import io.pgsoak.report.AlertView;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.report.text.SummaryText;
import io.pgsoak.store.Store;
import io.pgsoak.testing.Await;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** Ends a run of chaos, and holds its history against what was done to it. */
final class Audit {
    private static final Duration MAX_LOST = Duration.ofSeconds(5);

    /** Events are dated by whole seconds, and a client finds out with its next transaction. */
    private static final Duration SLACK = Duration.ofSeconds(5);

    private static final int MAX_CHURNED_WITH_SERIES = 4 * ChaosFault.CHURNED_AT_ONCE;
    private static final long LOADED_ORDERS = 10 * 3001;

    private Audit() {}

    static void conduct(Rig rig, List<Chaos.Blow> blows) throws Exception {
        rig.command("pause");
        // That includes the backends whose connections were cut while packets were dropped.
        Await.until(
                "the clients have gone",
                () -> rig.database()
                                .number("SELECT count(*) FROM pg_stat_activity WHERE application_name = 'pgsoak load'")
                        == 0);
        long entered = rig.database().number("SELECT sum(d_next_o_id) FROM pgsoak.district") - LOADED_ORDERS;
        System.out.println("A black hole in the final check");
        try (Handle blocker = rig.database().jdbi().open()) {
            blocker.begin().execute("LOCK pgsoak.order_line");
            rig.command("stop");
            Await.until("the final check waits", () -> rig.setUpSessions("wait_event_type = 'Lock'") > 0);
            assertThat(rig.isChanged()).as("the schedule's change is left").isFalse();
            rig.blackHole();
            blocker.rollback();
        }
        assertThat(rig.daemon().awaitLog("is served until").signal("TERM").exitStatus())
                .isZero();

        Path file = rig.ownDisk().resolve("history.db");
        List<String> integrity = Jdbi.create("jdbc:sqlite:" + file)
                .withHandle(handle -> handle.createQuery("PRAGMA integrity_check")
                        .mapTo(String.class)
                        .list());
        Store store = Store.open(file);
        Summary summary = store.read(Store.LATEST, Summarizer::summarize).orElseThrow();
        List<Event> events = store.read(
                        Store.LATEST,
                        past -> past.events(
                                EnumSet.allOf(Event.Kind.class), Instant.EPOCH, RunHistory.FOR_EVER, Integer.MAX_VALUE))
                .orElseThrow();
        List<Chaos.Blow> unmarked = blows.stream()
                .filter(blow -> !blow.fault().mark.isEmpty() && !isMarked(blow, events))
                .toList();
        long churned = store
                .read(Store.LATEST, RunHistory::totals)
                .orElseThrow()
                .latest(Metric.RELATION_SIZE_BYTES)
                .keySet()
                .stream()
                .filter(key -> key.subject().contains("churn_"))
                .count();
        long mostLostMillis = blows.stream()
                .filter(blow -> blow.killedAt() != null)
                .mapToLong(blow -> lostMillis(blow, summary))
                .max()
                .orElse(0);
        long unexplained = summary.outages().stream()
                .filter(outage -> blows.stream().noneMatch(blow -> touches(blow, outage.from(), outage.to())))
                .count();
        long gapSeconds = summary.gaps().stream()
                .mapToLong(gap -> Duration.between(gap.from(), gap.to()).toSeconds())
                .sum();
        Instant last = summary.gaps().get(summary.gaps().size() - 1).to();
        long unaccounted =
                Duration.between(summary.startedAt(), last).toSeconds() - gapSeconds - (long) summary.seconds();

        System.out.println(SummaryText.render(summary));
        System.out.printf(
                "%d faults, %d of them without a mark; %d kills of pgsoak, which lost at most %d ms of history.%n"
                        + "%d outages, %d of them without a fault; %d seconds neither counted nor in a gap.%n"
                        + "%d New-Orders counted, %d in the database, %d transactions of unknown outcome, %d lost.%n",
                blows.size(),
                unmarked.size(),
                blows.stream().filter(blow -> blow.killedAt() != null).count(),
                mostLostMillis,
                summary.outages().size(),
                unexplained,
                unaccounted,
                summary.committedNewOrders(),
                entered,
                summary.unknownOutcomes(),
                summary.commitsLost());

        System.out.printf("%d tables that came and went have series.%n", churned);
        assertThat(store.runs(10)).hasSize(1);
        assertThat(churned).isLessThan(MAX_CHURNED_WITH_SERIES);
        assertThat(summary.notUndone()).isEmpty();
        assertThat(last)
                .as("the run's times after the clock's steps")
                .isBefore(Instant.now().plus(SLACK));
        assertThat(store.read(Store.LATEST, RunHistory::remains).orElseThrow().secondsFrom())
                .as("nothing has expired")
                .isBeforeOrEqualTo(summary.startedAt());
        assertThat(summary.state()).isEqualTo(Run.State.STOPPED);
        assertThat(integrity).containsExactly("ok");
        assertThat(summary.consistency().consistent()).isTrue();
        assertThat(summary.commitsLost()).isZero();
        assertThat(summary.alerts())
                .extracting(AlertView::name)
                .doesNotContain(AlertName.COMMITS_LOST, AlertName.DATA_INCONSISTENT);
        assertThat(summary.committedNewOrders()).isPositive().isLessThanOrEqualTo(entered);
        assertThat(unmarked).as("faults that are not on the timeline").isEmpty();
        assertThat(mostLostMillis).isLessThanOrEqualTo(MAX_LOST.toMillis());
        assertThat(unaccounted).as("seconds neither counted nor in a gap").isZero();
        assertThat(events.stream().filter(event -> event.kind() == Event.Kind.OUTAGE_BEGAN))
                .as("each outage that began has ended")
                .hasSameSizeAs(summary.outages());
        assertThat(events).noneMatch(event -> event.text().contains("a bug in pgsoak"));
    }

    /** What happened while pgsoak was dead can only show as its gap. */
    private static boolean isMarked(Chaos.Blow blow, List<Event> events) {
        return events.stream()
                .filter(event -> touches(blow, event.at(), event.end()))
                .anyMatch(event -> (event.kind() == Event.Kind.OUTAGE ? ChaosFault.OUTAGE : event.subject())
                                .equals(blow.fault().mark)
                        || (!blow.fault().lasts()
                                && blow.killedAt() != null
                                && event.subject().equals("daemon_down")));
    }

    private static boolean touches(Chaos.Blow blow, Instant from, Instant to) {
        return from.isBefore(blow.to().plus(SLACK)) && to.isAfter(blow.from());
    }

    private static long lostMillis(Chaos.Blow blow, Summary summary) {
        return summary.gaps().stream()
                .filter(gap -> gap.reason().equals("daemon_down") && gap.to().isAfter(blow.killedAt()))
                .findFirst()
                .map(gap -> Math.max(
                        0, Duration.between(gap.from(), blow.killedAt()).toMillis()))
                .orElse(Long.MAX_VALUE);
    }
}
