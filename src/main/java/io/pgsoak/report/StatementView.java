package io.pgsoak.report;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import io.pgsoak.diagnosis.stats.StatementTrend;
import io.pgsoak.diagnosis.verdict.Evidence;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.StatementUsage;
import io.pgsoak.model.StatementUsage.Measure;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One of the busiest statements, early against late.
 *
 * @param query its {@code queryid}, or its script and line
 * @param sql without its literals
 * @param early null, like {@code late}, if the run was too short to compare them
 * @param dearerIn what a call takes at least twice as much of, in all of the last window
 * @param waits by their type, as shares of its time
 * @param planEarly the nodes of its generic plan; null, like {@code planLate}, where it was not explained
 */
public record StatementView(
        String query,
        String sql,
        long calls,
        double seconds,
        @Nullable PerCall early,
        @Nullable PerCall late,
        List<String> dearerIn,
        List<Summary.Wait> waits,
        @Nullable String planEarly,
        @Nullable String planLate) {
    private static final double DEARER = 2;
    private static final int MAX_PLANS = 10_000;

    /** What it is called, and the least rise that is worth a word. */
    private record Cost(String name, Measure measure, double least) {}

    private static final List<Cost> COSTS = List.of(
            new Cost("time", Measure.SECONDS, 1e-4),
            new Cost("planning", Measure.PLAN_SECONDS, 1e-4),
            new Cost("rows", Measure.ROWS, 1),
            new Cost("buffers", Measure.BUFFERS, 5),
            new Cost("reads", Measure.READS, 1),
            new Cost("WAL", Measure.WAL_BYTES, 100),
            new Cost("temporary files", Measure.TEMP_BYTES, 8192));

    /** The mean of a call. Where pgsoak timed the statement itself, only its time is known. */
    public record PerCall(
            double millis,
            @Nullable Double planMillis,
            @Nullable Double rows,
            @Nullable Double buffers,
            @Nullable Double reads,
            @Nullable Double walBytes,
            @Nullable Double tempBytes) {
        static PerCall of(StatementUsage usage, boolean counted, boolean planned) {
            Function<Measure, @Nullable Double> known =
                    measure -> counted ? Double.valueOf(usage.perCall(measure)) : null;
            return new PerCall(
                    1000 * usage.perCall(Measure.SECONDS),
                    planned ? Double.valueOf(1000 * usage.perCall(Measure.PLAN_SECONDS)) : null,
                    known.apply(Measure.ROWS),
                    known.apply(Measure.BUFFERS),
                    known.apply(Measure.READS),
                    known.apply(Measure.WAL_BYTES),
                    known.apply(Measure.TEMP_BYTES));
        }
    }

    /** Those that got dearer first, and then by their time. */
    static List<StatementView> all(RunHistory history, Evidence run) {
        List<Event> events = new ArrayList<>(run.events());
        events.addAll(history.events(Set.of(Event.Kind.STATEMENT_PLAN), Instant.EPOCH, RunHistory.FOR_EVER, MAX_PLANS));
        Duration window = run.verdictSettings().window();
        Map<String, StatementTrend> trends =
                Maps.uniqueIndex(StatementTrend.all(run.trend(), events, window, window), StatementTrend::id);
        Set<String> seen = new HashSet<>();
        return events.stream()
                .filter(event -> event.kind() == Event.Kind.STATEMENT && seen.add(event.subject()))
                .map(named -> of(named, trends.get(named.subject()), run.totals()))
                .sorted(Comparator.comparing((StatementView view) -> view.dearerIn.isEmpty())
                        .thenComparingDouble(view -> -view.seconds))
                .toList();
    }

    private static StatementView of(Event named, @Nullable StatementTrend trend, FrameSum totals) {
        String id = named.subject();
        StatementUsage all = StatementUsage.of(
                        measure -> totals.get(measure.of(id)).map(Bucket::sum).orElse(0.0))
                .plus(StatementUsage.ofFigures(named.figures()));
        double seconds = all.get(Measure.SECONDS);
        List<Summary.Wait> waits = totals.all(Metric.STATEMENT_WAIT_SECONDS).entrySet().stream()
                .filter(wait -> wait.getKey().subject().equals(id))
                .map(wait -> new Summary.Wait(
                        wait.getKey().labels().get(1),
                        Math.min(1, wait.getValue().sum() / seconds)))
                .sorted(Comparator.comparingDouble(Summary.Wait::share).reversed())
                .toList();
        if (trend == null) {
            return new StatementView(
                    id, named.text(), Math.round(all.calls()), seconds, null, null, List.of(), waits, null, null);
        }
        boolean counted = !totals.all(Metric.STATEMENT_BUFFERS).isEmpty();
        boolean planned = !totals.all(Metric.STATEMENT_PLAN_SECONDS).isEmpty();
        return new StatementView(
                id,
                named.text(),
                Math.round(all.calls()),
                seconds,
                PerCall.of(trend.early().usage(), counted, planned),
                PerCall.of(trend.late(), counted, planned),
                COSTS.stream()
                        .filter(cost -> trend.isUp(cost.measure, DEARER, cost.least))
                        .map(Cost::name)
                        .toList(),
                waits,
                Strings.emptyToNull(trend.early().plan()),
                Strings.emptyToNull(trend.planNow()));
    }
}
