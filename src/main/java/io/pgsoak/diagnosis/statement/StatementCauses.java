package io.pgsoak.diagnosis.statement;

import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.stats.CompactSizeEstimator;
import io.pgsoak.diagnosis.stats.StatementTrend;
import io.pgsoak.history.AggregateInterval;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.SqlText;
import io.pgsoak.model.Statements;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Why a statement takes more pages, or more planning. It rests on counters that every role can read, and on plans if there are any. */
final class StatementCauses {
    private static final double MIN_ROWS = 500;
    private static final double MIN_SECONDS_A_ROW = 1e-8;
    private static final double MIN_NEW_SCANS = 0.3;
    private static final int MAX_BLOCKS = 200;
    private static final double MIN_GROWTH = 1.5;
    private static final Pattern SCAN = Pattern.compile("[A-Z][A-Za-z ]* Scan.*");
    private static final Pattern GIN_OPERATOR =
            Pattern.compile("(?i)@>|<@|@@|@\\?|&&|\\?[|&]|\\bi?like\\b| [~%?]\\*? ");

    /** An explanation, and the table that it is confined to. */
    record Found(Explanation explanation, String table) {}

    private final StatementTrend statement;
    private final AggregateInterval before;
    private final AggregateInterval after;
    private final RunTrend trend;
    private final ServerSettings settings;
    private final List<TableChange> tables;

    StatementCauses(
            DetectorContext context, StatementTrend statement, AggregateInterval before, AggregateInterval after) {
        this.statement = statement;
        this.before = before;
        this.after = after;
        trend = context.trend();
        settings = context.settings();
        tables = tablesOf(context, statement.id()).stream()
                .filter(table -> !SqlText.onlyInsertsInto(table.name(), statement.text()))
                .map(table -> new TableChange(table, statement.id(), before, after))
                .sorted(Comparator.comparingDouble(table -> -table.moreReads()))
                .toList();
    }

    static List<Statements.Table> tablesOf(DetectorContext context, String statement) {
        return context.recent()
                .fact(Statements.class)
                .map(seen -> seen.fact().of(statement))
                .orElse(List.of());
    }

    /** One that would give the signs of another comes before it. */
    Optional<Found> ofPages() {
        return ofAnyTable(this::brinUnsummarized)
                .or(() -> ofAnyTable(this::planChange))
                .or(() -> ofAnyTable(this::tableGrowth))
                .or(() -> ofAnyTable(this::ginPendingList))
                .or(this::deadRows)
                .or(this::otherPlan);
    }

    /** To estimate a range, the planner reads an index from its end until it meets a live row. */
    Optional<Found> ofPlanning() {
        return ofAnyTable(table -> table.rise(table.rows("dead")) < MIN_ROWS
                ? Optional.empty()
                : found(
                        Cause.DEAD_INDEX_ENTRIES,
                        table,
                        "The planner walks the dead entries at the ends of the indexes of " + table.name()
                                + ", whose dead rows rose " + table.change(table.rows("dead")) + ".",
                        vacuumSooner(table) + " A prepared statement is planned less often."));
    }

    /** Rows that are read show a new or growing scan on any host. It must take long enough to be the one that reads them. */
    Optional<Found> ofScansAlone() {
        return ofAnyTable(table -> planChange(table)
                .filter(unused -> table.risePerCall(table.seqScans()) >= MIN_NEW_SCANS)
                .or(() -> tableGrowth(table))
                .filter(unused -> table.reads(after) >= StatementTrend.DEARER * table.reads(before)
                        && table.moreReads() >= MIN_ROWS
                        && StatementTrend.seconds(statement.late()) >= MIN_SECONDS_A_ROW * table.moreReads()));
    }

    Optional<Found> ofReads() {
        double bytes = after.mean(Metric.DATABASE_SIZE_BYTES.of());
        double earlier = before.mean(Metric.DATABASE_SIZE_BYTES.of());
        return bytes > Math.max(1.05 * earlier, settings.number("shared_buffers", 0))
                ? Optional.of(new Found(
                        new Explanation(
                                Cause.CACHE_OUTGROWN,
                                Explanation.Blame.SERVER,
                                "The database has grown from " + Format.bytes(earlier) + " to " + Format.bytes(bytes)
                                        + ".",
                                "Add memory and raise " + settings.now("shared_buffers")
                                        + ", or keep less data in use. Keys that ascend need less of an index in the cache than random ones."),
                        ""))
                : Optional.empty();
    }

    private Optional<Found> ofAnyTable(Function<TableChange, Optional<Found>> cause) {
        return tables.stream()
                .filter(TableChange::hasBefore)
                .flatMap(table -> cause.apply(table).stream())
                .findFirst();
    }

    private Optional<Found> brinUnsummarized(TableChange table) {
        double unsummarized = table.rise(table.rows("inserted"));
        if (table.table().brinIndex().isEmpty()
                || unsummarized < MIN_ROWS
                || table.risePerCall(table.read("index_scan")) < unsummarized / 4) {
            return Optional.empty();
        }
        return found(
                Cause.BRIN_UNSUMMARIZED,
                table,
                "The BRIN index " + table.table().brinIndex()
                        + " has no summary for new pages until a vacuum, so each search reads them all. The rows inserted since the last one rose "
                        + table.change(table.rows("inserted")) + ".",
                "Run brin_summarize_new_values on it now, and from then on: ALTER INDEX "
                        + table.table().brinIndex() + " SET (autosummarize = on);");
    }

    /** It reads far more live rows than the table's growth accounts for: by scans that it did not do, or in a step. */
    private Optional<Found> planChange(TableChange table) {
        double moreLive = table.risePerCall(table.read("seq_scan")) + table.risePerCall(table.read("index_scan"));
        // Each worker of a parallel scan counts as one, and a growing table gets more of those.
        boolean newScans = (table.perCall(before, table.seqScans()) < 0.5 || table.growth() < MIN_GROWTH)
                && table.risePerCall(table.seqScans()) >= MIN_NEW_SCANS
                && table.risePerCall(table.read("seq_scan")) >= table.moreReads() / 2;
        boolean step = !statement.isClimbing()
                && table.reads(after) >= 3 * Math.max(1, table.growth()) * table.reads(before)
                && (moreLive >= table.moreReads() / 2 || table.moreReads() > 2 * after.mean(table.rows("dead")));
        if (table.moreReads() < Math.max(50, statement.rise(StatementTrend::pages) / 4)
                || !(newScans || (step && ginPendingList(table).isEmpty()))) {
            return Optional.empty();
        }
        return found(
                Cause.PLAN_CHANGE,
                table,
                "Each call now reads about " + Format.number(table.moreReads()) + " more rows of " + table.name()
                        + (newScans ? ", in a sequential scan" : "") + "." + analyzed(table)
                        + (hasOtherPlan() ? plans() : ""),
                planAdvice(table));
    }

    private Optional<Found> tableGrowth(TableChange table) {
        if (table.growth() < MIN_GROWTH
                || table.reads(after) < MIN_GROWTH * table.reads(before)
                || table.moreReads() < Math.max(20, statement.rise(StatementTrend::pages) / 4)
                || table.rise(table.rows("live")) < table.rise(table.rows("dead"))) {
            return Optional.empty();
        }
        return found(
                Cause.TABLE_GROWTH,
                table,
                table.name() + " has grown " + table.change(table.rows("live")) + " rows, and each call reads about "
                        + Format.number(table.moreReads()) + " more of them." + plans(),
                "Give it an index or a bound that keeps its scan from growing with the table, or delete old rows. If something should be deleting them, see that it still does.");
    }

    private Optional<Found> ginPendingList(TableChange table) {
        SeriesKey pending = Metric.TABLE_GIN_PENDING_PAGES.of(table.name());
        boolean searches = GIN_OPERATOR.matcher(statement.text()).find();
        boolean longer = after.has(pending)
                ? table.rise(pending) >= statement.rise(StatementTrend::pages) / 4
                : table.rise(table.rows("inserted")) + table.rise(table.rows("dead")) >= MIN_ROWS
                        && table.moreReads() < 5 * statement.rise(StatementTrend::pages);
        if (table.table().ginIndex().isEmpty() || !searches || !longer) {
            return Optional.empty();
        }
        return found(
                Cause.GIN_PENDING_LIST,
                table,
                "Each search reads the whole pending list of " + table.table().ginIndex()
                        + (after.has(pending)
                                ? ", which has grown " + table.change(pending) + " pages."
                                : ", which a vacuum empties. The rows inserted since the last one rose "
                                        + table.change(table.rows("inserted")) + "."),
                ginAdvice(table.table()));
    }

    static String ginAdvice(Statements.Table table) {
        return "Lower the index's gin_pending_list_limit, vacuum " + table.name()
                + " more often, or do without the list: ALTER INDEX " + table.ginIndex() + " SET (fastupdate = off);";
    }

    /** A sequential scan pays for them in pages of the table, and an index scan in entries. */
    private Optional<Found> deadRows() {
        return tables.stream()
                .filter(table -> table.hasBefore() && (table.rise(table.rows("dead")) >= MIN_ROWS || isBloated(table)))
                .max(Comparator.comparingDouble(table -> table.rise(table.rows("dead"))))
                .flatMap(table -> {
                    String dead = table.rise(table.rows("dead")) >= MIN_ROWS
                            ? "Its dead rows rose " + table.change(table.rows("dead")) + "."
                            : "Its bloat has grown by " + Format.bytes(table.rise(bloat(table))) + ".";
                    boolean scanned = statement.planNow().isEmpty()
                            ? table.perCall(after, table.seqScans()) >= 0.5
                            : statement.planNow().contains("Seq Scan") && table.perCall(after, table.seqScans()) > 0.1;
                    return scanned
                            ? found(
                                    Cause.BLOAT,
                                    table,
                                    "It scans all pages of " + table.name() + ". " + dead,
                                    vacuumSooner(table) + " Only a rebuild makes it small again.")
                            : found(
                                    Cause.DEAD_INDEX_ENTRIES,
                                    table,
                                    "It walks the index entries of dead rows of " + table.name()
                                            + ", as at the head of a queue. " + dead,
                                    vacuumSooner(table));
                });
    }

    private boolean isBloated(TableChange table) {
        return before.has(bloat(table))
                && table.rise(bloat(table))
                        >= Math.max(20, statement.rise(StatementTrend::pages) / 4) * CompactSizeEstimator.PAGE_BYTES;
    }

    private static SeriesKey bloat(TableChange table) {
        return Metric.RELATION_BLOAT_BYTES.of(table.name(), "table");
    }

    /** What the counters do not show, the plans may. A statement that was too cheap to be sampled has only its step to show. */
    private Optional<Found> otherPlan() {
        return tables.stream()
                .filter(table -> hasOtherPlan()
                        || (!table.hasBefore()
                                && !statement.isClimbing()
                                && table.perCall(after, table.seqScans()) >= 0.5))
                .findFirst()
                .flatMap(table -> found(
                        Cause.PLAN_CHANGE,
                        table,
                        (hasOtherPlan() ? "" : "It now scans all of " + table.name() + ".") + plans(),
                        planAdvice(table)));
    }

    private boolean hasOtherPlan() {
        return !statement.early().plan().isEmpty() && !statement.early().plan().equals(statement.planNow());
    }

    private String plans() {
        if (statement.planNow().isEmpty()) {
            return "";
        }
        return hasOtherPlan()
                ? " Its plan went from " + scans(statement.early().plan()) + " to " + scans(statement.planNow()) + "."
                : " Its generic plan has " + scans(statement.planNow()) + ".";
    }

    private static String scans(String plan) {
        return SqlText.quote(
                SCAN.matcher(plan).results().map(MatchResult::group).collect(Collectors.joining(", ")));
    }

    private String analyzed(TableChange table) {
        double from = statement.early().until();
        double half = StatementTrend.pages(statement.early().usage()) + statement.rise(StatementTrend::pages) / 2;
        double block = Math.max(trend.resolution(), (statement.lately() - from) / MAX_BLOCKS);
        while (from < statement.lately()
                && !(StatementTrend.pages(StatementTrend.usage(trend, statement.id(), from, from + block)) >= half)) {
            from += block;
        }
        return statement.countsPages()
                        && trend.curve(Metric.TABLE_ANALYZES.of(table.name())).sum(from - 2 * block, from + block) > 0
                ? " That came at about " + Format.seconds(from) + ", with an ANALYZE of the table."
                : "";
    }

    private static String planAdvice(TableChange table) {
        return "Compare the plan's estimates with the rows that there are, and see that its indexes are still valid. If it comes back, raise the statistics target of the columns in the condition. Run ANALYZE "
                + table.name() + ";";
    }

    private static String vacuumSooner(TableChange table) {
        return "End whatever holds the horizon, and have " + table.name()
                + " vacuumed sooner, with a low autovacuum_vacuum_threshold and a scale factor of 0.";
    }

    private static Optional<Found> found(Cause cause, TableChange table, String evidence, String advice) {
        return Optional.of(
                new Found(new Explanation(cause, Explanation.Blame.TABLE, evidence.strip(), advice), table.name()));
    }
}
