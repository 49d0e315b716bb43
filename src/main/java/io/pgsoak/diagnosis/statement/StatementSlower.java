package io.pgsoak.diagnosis.statement;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.diagnosis.stats.Growth;
import io.pgsoak.diagnosis.stats.StatementTrend;
import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.diagnosis.throughput.SlowPeriodComparison;
import io.pgsoak.diagnosis.throughput.ThroughputCauses;
import io.pgsoak.history.AggregateInterval;
import io.pgsoak.history.RunTrend;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Severity;
import io.pgsoak.model.SqlText;
import io.pgsoak.model.StatementUsage;
import io.pgsoak.model.StatementUsage.Measure;
import io.pgsoak.model.Statements;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A call of a statement costs far more than it did. Pages tell that on any host. Time alone counts only with a cause in
 * the server, since a busy host makes everything slower.
 */
public final class StatementSlower extends Detector {
    private static final double DEARER = StatementTrend.DEARER;
    private static final double MIN_SECONDS = 0.001;
    /** What costs this much more, for each call or in processors, holds the load up by itself. */
    private static final double HEAVY_SECONDS = 0.02;

    private static final double HEAVY_CORES = 0.1;
    /** Merging a pending list counts from this long, and is a problem from twenty times that. */
    private static final double MIN_MERGE_SECONDS = 0.25;

    private static final int MIN_MERGES = 3;
    private static final int READ_PARTS = 12;

    /** Between two vacuums these may come and go, so they must last for as long as vacuum is given to act. */
    private static final Set<Cause> ENDED_BY_VACUUM = Sets.immutableEnumSet(
            Cause.DEAD_INDEX_ENTRIES, Cause.BLOAT, Cause.GIN_PENDING_LIST, Cause.BRIN_UNSUMMARIZED, Cause.UNKNOWN);

    /** What each alert was first compared with. As a run goes on, its first fifth would come to include the rise. */
    private final Map<String, StatementTrend.Early> baselines = new HashMap<>();

    public StatementSlower() {
        super(AlertName.STATEMENT_SLOWER, Timing::lasting);
    }

    @Override
    public boolean canDowngrade() {
        return true;
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        if (!context.covers(context.window()) || context.isInterrupted()) {
            return List.of();
        }
        RunTrend trend = context.trend();
        double end = trend.seconds();
        List<Event> events = StatementTrend.EVENTS.stream()
                .flatMap(kind -> Lists.reverse(context.recent().events(kind, Instant.EPOCH)).stream())
                .toList();
        Map<String, Finding> findings = new TreeMap<>();
        Set<String> firing =
                context.alerts().firing(name()).stream().map(Alert::subject).collect(Collectors.toSet());
        baselines.keySet().retainAll(firing);
        Map<String, StatementTrend> overGrace = Maps.uniqueIndex(
                StatementTrend.all(trend, events, context.window(), context.vacuumPeriod()), StatementTrend::id);
        List<StatementTrend> all = StatementTrend.all(trend, events, context.window(), context.window());
        for (StatementTrend present : all) {
            StatementTrend statement =
                    present.against(baselines.computeIfAbsent(present.id(), unused -> present.early()));
            Optional<Finding> finding = longerScan(context, statement, all)
                    .or(() -> dearer(context, statement))
                    .filter(found -> !ENDED_BY_VACUUM.contains(
                                    requireNonNull(found.fault()).cause())
                            || Optional.ofNullable(overGrace.get(statement.id()))
                                    .flatMap(longer -> dearer(context, longer.against(statement.early())))
                                    .isPresent())
                    .or(() -> mergesPendingList(context, statement));
            // Between the two lies a rise that is too small to fire, and too large to resolve.
            if (finding.isPresent()
                    || !statement.isUp(
                            statement.countsPages() ? StatementTrend::pages : StatementTrend::seconds,
                            2,
                            statement.countsPages() ? StatementTrend.MIN_PAGES : MIN_SECONDS)) {
                findings.put(statement.id(), finding.orElse(Finding.clear(statement.id())));
            }
        }
        double idleSince = end - Math.max((double) context.vacuumPeriod().toSeconds(), end / 5);
        findings.keySet()
                .removeIf(id -> StatementTrend.usage(trend, id, idleSince, end).calls() == 0);
        firing.stream()
                .filter(id -> StatementTrend.usage(trend, id, idleSince, end).calls() == 0)
                .forEach(id -> findings.put(id, Finding.clear(id)));
        return List.copyOf(findings.values());
    }

    private static Optional<Finding> dearer(DetectorContext context, StatementTrend statement) {
        boolean pages = statement.takesMorePages();
        boolean time = statement.isUp(StatementTrend::seconds, DEARER, MIN_SECONDS);
        boolean planning = statement.isUp(Measure.PLAN_SECONDS, DEARER, MIN_SECONDS / 4)
                && statement.rise(usage -> usage.perCall(Measure.PLAN_SECONDS))
                        >= statement.rise(StatementTrend::seconds) / 2;
        boolean reads =
                statement.isUp(Measure.READS, DEARER, 1) && statement.isUp(StatementTrend::seconds, 2, MIN_SECONDS / 4);
        if (!pages && !time && !planning && !reads) {
            return Optional.empty();
        }
        RunTrend trend = context.trend();
        AggregateInterval before =
                trend.between(statement.early().from(), statement.early().until());
        AggregateInterval after = trend.between(statement.lately(), trend.seconds());
        double cores = statement.rise(StatementTrend::seconds) * after.mean(Measure.CALLS.of(statement.id()));
        StatementCauses causes = new StatementCauses(context, statement, before, after);
        SlowPeriodComparison comparison = new SlowPeriodComparison(
                context,
                before,
                after,
                context.now().minusSeconds((long) (trend.seconds() - statement.lately())),
                new SlowPeriodComparison.Slowdown(
                        statement.ratio(StatementTrend::seconds), statement.rise(StatementTrend::seconds), cores));
        return when(time, () -> ThroughputCauses.contention(comparison).map(why -> new StatementCauses.Found(why, "")))
                .or(() -> when(planning, causes::ofPlanning))
                .or(() -> when(pages || (time && !statement.countsPages()), causes::ofPages))
                .or(() -> when(reads, causes::ofReads))
                .or(() -> when(
                        statement.isUp(StatementTrend::seconds, DEARER, HEAVY_SECONDS / 2),
                        () -> ThroughputCauses.diskIo(comparison).map(why -> new StatementCauses.Found(why, ""))))
                .or(() -> when(
                        pages,
                        () -> Optional.of(new StatementCauses.Found(
                                Explanation.unknown("", "Run EXPLAIN (ANALYZE, BUFFERS) on it now, and on fresh data."),
                                ""))))
                .map(found -> found.explanation()
                        .of(
                                statement.id(),
                                severity(context, statement, found.explanation().cause(), cores),
                                symptom(statement, planning, reads))
                        .confinedTo(found.table()));
    }

    /** Where only times are known, a host that gets quieter hides a rise. The slowest statement on a table then answers for its reads. */
    private static Optional<Finding> longerScan(
            DetectorContext context, StatementTrend statement, List<StatementTrend> all) {
        RunTrend trend = context.trend();
        double end = trend.seconds();
        Function<String, TrendSeries> rows = table -> trend.curve(Metric.TABLE_ROWS.of(table, "live"));
        StatementTrend.Early early = statement.early();
        if (statement.countsPages()
                || StatementCauses.tablesOf(context, statement.id()).stream()
                        .noneMatch(table -> readsMore(trend, table.name(), statement))) {
            return Optional.empty();
        }
        double seconds = StatementTrend.seconds(statement.late());
        return new StatementCauses(
                        context,
                        statement,
                        trend.between(early.from(), early.until()),
                        trend.between(statement.lately(), end))
                .ofScansAlone()
                .filter(found -> all.stream()
                        .noneMatch(other -> StatementTrend.seconds(other.late()) > seconds
                                && !SqlText.onlyInsertsInto(found.table(), other.text())
                                && StatementCauses.tablesOf(context, other.id()).stream()
                                        .anyMatch(table -> table.name().equals(found.table()))))
                .map(found -> found.explanation()
                        .of(
                                statement.id(),
                                seconds >= 2 * MIN_SECONDS
                                                && (found.explanation().cause() == Cause.PLAN_CHANGE
                                                        || Growth.over(rows.apply(found.table()), 2 * end / 3, end)
                                                                .filter(Growth::isNotSlowing)
                                                                .isPresent())
                                        ? Severity.PROBLEM
                                        : Severity.NOTICE,
                                "A call of " + SqlText.quote(statement.text()) + " takes "
                                        + Format.millis(1000 * seconds) + ".")
                        .confinedTo(found.table()));
    }

    /** Whether it does so most of the time. A dump or a report reads the table too, but only now and then. */
    private static boolean readsMore(RunTrend trend, String table, StatementTrend statement) {
        DoubleBinaryOperator reads = (from, to) -> Stream.of("seq_scan", "entries")
                .mapToDouble(
                        by -> trend.curve(Metric.TABLE_ROWS_READ.of(table, by)).mean(from, to))
                .filter(Double::isFinite)
                .reduce(Double::sum)
                .orElse(Double.NaN);
        double part = (trend.seconds() - statement.lately()) / READ_PARTS;
        double[] late = IntStream.range(0, READ_PARTS)
                .mapToDouble(
                        i -> reads.applyAsDouble(statement.lately() + i * part, statement.lately() + (i + 1) * part))
                .filter(Double::isFinite)
                .sorted()
                .toArray();
        return late.length > 1
                && late[late.length / 3]
                        > DEARER
                                * reads.applyAsDouble(
                                        statement.early().from(),
                                        statement.early().until());
    }

    private static <T> Optional<T> when(boolean sign, Supplier<Optional<T>> cause) {
        return sign ? cause.get() : Optional.empty();
    }

    private static Severity severity(DetectorContext context, StatementTrend statement, Cause cause, double cores) {
        double seconds = statement.rise(StatementTrend::seconds);
        boolean matters = seconds >= MIN_SECONDS || cores >= HEAVY_CORES / 10;
        boolean heavy = seconds >= HEAVY_SECONDS || cores >= HEAVY_CORES;
        boolean problem = switch (cause) {
            case PLAN_CHANGE -> heavy || (matters && statement.ratio(StatementTrend::seconds) >= 10);
            case TABLE_GROWTH -> matters && statement.isClimbing();
            case DEAD_INDEX_ENTRIES, BLOAT, GIN_PENDING_LIST, BRIN_UNSUMMARIZED ->
                (heavy && statement.isClimbing())
                        || (matters
                                && !context.alerts()
                                        .problems(AlertName.HORIZON_HELD, AlertName.VACUUM_BEHIND)
                                        .isEmpty());
            case UNKNOWN -> heavy && statement.isClimbing();
            case DISK_IO -> false;
            default -> heavy;
        };
        return problem ? Severity.PROBLEM : Severity.NOTICE;
    }

    private static String symptom(StatementTrend statement, boolean planning, boolean reads) {
        StatementUsage early = statement.early().usage();
        StatementUsage late = statement.late();
        return "A call of " + SqlText.quote(statement.text()) + " takes "
                + Format.millis(1000 * StatementTrend.seconds(late))
                + ", against " + Format.millis(1000 * StatementTrend.seconds(early)) + " early on"
                + (statement.countsPages()
                        ? ", and " + Format.number(StatementTrend.pages(late)) + " pages, against "
                                + Format.number(StatementTrend.pages(early))
                        : "")
                + (statement.isClimbing() ? ", and that is still climbing." : ".")
                + (planning
                        ? " Planning takes " + Format.millis(1000 * late.perCall(Measure.PLAN_SECONDS)) + " of that."
                        : "")
                + (reads
                        ? " It misses the cache for " + Format.number(late.perCall(Measure.READS)) + " pages, against "
                                + Format.number(early.perCall(Measure.READS)) + "."
                        : "");
    }

    /** The writer that fills a pending list merges it, so that now and then one call takes far longer, and no other statement's does. */
    private static Optional<Finding> mergesPendingList(DetectorContext context, StatementTrend statement) {
        Function<String, double[]> outliers =
                id -> Arrays.stream(context.series(Metric.STATEMENT_LONGEST_SECONDS.of(id))
                                .between(context.ago(context.window().multipliedBy(3)), context.now()))
                        .filter(seconds -> seconds >= MIN_MERGE_SECONDS)
                        .toArray();
        Function<String, Optional<Statements.Table>> withList = id -> StatementCauses.tablesOf(context, id).stream()
                .filter(table -> !table.ginIndex().isEmpty())
                .findFirst();
        double[] own = outliers.apply(statement.id());
        if (own.length < MIN_MERGES
                || statement.late().get(Measure.WAL_BYTES) == 0
                || context.series(Metric.STATEMENT_WAIT_SECONDS.of(statement.id(), "Lock"))
                                .sum(context.ago(context.window().multipliedBy(3)), context.now())
                        > Arrays.stream(own).sum() / 4
                || context.recent().subjects(Metric.STATEMENT_LONGEST_SECONDS).stream()
                        .anyMatch(id -> withList.apply(id).isEmpty() && 2 * outliers.apply(id).length >= own.length)) {
            return Optional.empty();
        }
        return withList.apply(statement.id())
                .map(table -> new Explanation(
                                Cause.GIN_PENDING_LIST,
                                Explanation.Blame.TABLE,
                                "The call that fills the pending list of " + table.ginIndex() + " must merge it.",
                                StatementCauses.ginAdvice(table))
                        .of(
                                statement.id(),
                                Stats.median(own) >= 20 * MIN_MERGE_SECONDS ? Severity.PROBLEM : Severity.NOTICE,
                                "A call of " + SqlText.quote(statement.text()) + " takes "
                                        + Format.millis(1000 * StatementTrend.seconds(statement.late())) + ", but "
                                        + Format.count(own.length, "time") + " of late one took "
                                        + Format.millis(1000 * Stats.min(own)) + " or more.")
                        .confinedTo(table.name()));
    }

    @Override
    protected Optional<Instant> began(DetectorContext context, String subject) {
        return Optional.ofNullable(baselines.get(subject))
                .flatMap(early -> context.trend()
                        .failingSince((from, to) -> to <= early.until()
                                || StatementTrend.seconds(StatementTrend.usage(context.trend(), subject, from, to))
                                        < 1.25 * StatementTrend.seconds(early.usage())));
    }
}
