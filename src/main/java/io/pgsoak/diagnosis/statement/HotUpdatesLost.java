package io.pgsoak.diagnosis.statement;

import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.diagnosis.stats.ThroughputDropFinder;
import io.pgsoak.history.RecentHistory;
import io.pgsoak.history.RunTrend;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Severity;
import io.pgsoak.model.SqlText;
import io.pgsoak.model.TableIndexes;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A busy table's updates are no longer heap-only, or one index keeps them from it, so that each writes to every index. */
public final class HotUpdatesLost extends Detector {
    private static final double MIN_UPDATES_A_SECOND = 10;
    private static final double MIN_SHARE_BEFORE = 0.5;
    /** A table that never had such updates is named only with this many indexes to write, and this few of them. */
    private static final int MANY_INDEXES = 4;

    private static final double NEXT_TO_NONE = 0.1;

    public HotUpdatesLost() {
        super(AlertName.HOT_UPDATES_LOST, Timing::lasting);
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        TableIndexes indexes = context.recent()
                .fact(TableIndexes.class)
                .map(RecentHistory.Seen::fact)
                .orElse(null);
        // While nothing can be pruned, every page fills up.
        if (indexes == null || !context.covers(context.window()) || isHorizonHeld(context)) {
            return List.of();
        }
        Map<String, Finding> findings = new TreeMap<>();
        context.allClear(name()).forEach(clear -> findings.put(clear.subject(), clear));
        indexes.byTable()
                .forEach((table, own) -> evaluate(context, table, own)
                        .ifPresent(finding -> findings.put(table, finding.confinedTo(table))));
        return List.copyOf(findings.values());
    }

    private static Optional<Finding> evaluate(DetectorContext context, String table, List<TableIndexes.Index> indexes) {
        RunTrend trend = context.trend();
        TrendSeries updated = trend.curve(Metric.ROWS_UPDATED.of(table));
        TrendSeries hot = trend.curve(Metric.ROWS_HOT_UPDATED.of(table));
        double end = trend.seconds();
        double lately = end - (double) context.window().toSeconds();
        double start = ThroughputDropFinder.warmUp(trend, context.window());
        double until = start + (end - start) / 5;
        double pace = updated.mean(lately, end);
        if (lately < until || !(pace >= MIN_UPDATES_A_SECOND)) {
            return Optional.empty();
        }
        double before = hot.sum(start, until) / updated.sum(start, until);
        double middle = (lately + end) / 2;
        double now = Math.max(
                hot.sum(lately, middle) / updated.sum(lately, middle), hot.sum(middle, end) / updated.sum(middle, end));
        Set<String> columns = updatedColumns(context, table);
        List<TableIndexes.Index> culprits = indexes.stream()
                .filter(index -> columns.isEmpty() ? index.isNew() : !Collections.disjoint(index.columns(), columns))
                .toList();
        boolean fell = before >= MIN_SHARE_BEFORE && now <= before / 2;
        if (!fell && !(now < NEXT_TO_NONE && indexes.size() >= MANY_INDEXES && !culprits.isEmpty())) {
            return Optional.empty();
        }
        // A column that is set need not change, so where an index is new, it is the one.
        List<String> names = culprits.stream()
                .filter(index -> index.isNew() || culprits.stream().noneMatch(TableIndexes.Index::isNew))
                .map(TableIndexes.Index::name)
                .toList();
        Explanation why = names.isEmpty()
                ? new Explanation(
                        Cause.HOT_UPDATES_LOST,
                        Explanation.Blame.TABLE,
                        columns.isEmpty()
                                ? "No index is new: either its pages are full, or an indexed column has begun to change."
                                : "No indexed column is set, so its pages have no room for the new rows.",
                        "Leave room in its pages, which takes effect as they are rewritten: ALTER TABLE " + table
                                + " SET (fillfactor = 80);")
                : new Explanation(
                        Cause.HOT_UPDATES_LOST,
                        Explanation.Blame.TABLE,
                        (columns.isEmpty() ? "New in this run: " : "The updates set a column of ") + Format.list(names)
                                + ".",
                        "Drop that index, or take the changing column out of it, or move the column to a table of its own.");
        return Optional.of(why.of(
                table,
                Severity.NOTICE,
                Format.percent(now) + " of its " + Format.number(pace) + " updates a second are heap-only"
                        + (fell ? ", against " + Format.percent(before) + " early on" : "")
                        + ". Each of the others writes to "
                        + (indexes.size() == 1 ? "its index." : "its " + indexes.size() + " indexes.")));
    }

    private static boolean isHorizonHeld(DetectorContext context) {
        return context.recent().all(Metric.HORIZON_HELD_SECONDS).values().stream()
                .flatMapToDouble(held -> Arrays.stream(held.between(context.ago(context.window()), context.now())))
                .anyMatch(seconds -> seconds >= (double) context.window().toSeconds() / 2);
    }

    /** As far as the statements' texts tell. */
    private static Set<String> updatedColumns(DetectorContext context, String table) {
        return context.recent().events(Event.Kind.STATEMENT, Instant.EPOCH).stream()
                .filter(statement -> StatementCauses.tablesOf(context, statement.subject()).stream()
                        .anyMatch(used -> used.name().equals(table)))
                .flatMap(statement -> SqlText.updatedColumns(statement.text()).stream())
                .collect(Collectors.toSet());
    }
}
