package io.pgsoak.sample.statement;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import io.pgsoak.load.workload.StatementTimer;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SqlText;
import io.pgsoak.model.StatementUsage;
import io.pgsoak.model.StatementUsage.Measure;
import io.pgsoak.postgres.SqlStates;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import io.pgsoak.sample.TrendInterval;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** The busiest statements: from {@code pg_stat_statements}, or else as pgsoak's own scripts have timed them. */
public final class StatementSampler extends Sampler {
    private static final int PLACES = 30;
    /** These are kept for statements that were cheap, and have become this many times dearer. */
    private static final int RESERVED_PLACES = 10;

    private static final double DEARER = 3;
    /** A statement gets series once it has had this share of an interval's time or calls. */
    private static final double NOTABLE_SHARE = 0.005;
    /** What is run once, such as a migration, takes no place. */
    private static final int MIN_CALLS = 5;

    private static final int MAX_TEXTS_A_TURN = 100;
    private static final int MAX_TEXT = 2000;
    /** A call stands out if it took this many times the statement's mean, and this long. */
    private static final double OUTLIER_RATIO = 10;

    private static final double MIN_OUTLIER_SECONDS = 0.01;
    /** Statements that read the catalogs and statistics, as pgsoak's own do, are not the load. */
    private static final Pattern MONITORING = Pattern.compile(
            "\\bpg_(stat|class|catalog\\.pg_|database|settings|index|locks|ls_|read_|extension|column_size|control_|sequence|replication|prepared_|current_|is_in_|xact_status|try_advisory_lock)|current_setting|set_config|pgstat|pgsoak_(row|plan)|^SELECT WHERE |row_to_json\\(violation\\)");

    private static final String NOT_PRELOADED = "55000";

    private final List<StatementTimer> timers;
    private final StatementWaits waits;
    private final StatementTables tables = new StatementTables();
    private final StatementPlans plans = new StatementPlans();
    private final Set<String> named = new HashSet<>();
    private final Set<String> ignored = new HashSet<>();
    /** What each statement without a place has used in this run, which becomes its early usage if it gets one. */
    private final Map<String, StatementUsage> unnamed = new HashMap<>();

    private Map<String, StatementSource.Total> before = Map.of();
    private @Nullable Instant beforeAt;
    private boolean beforeOfServer;
    private boolean refused;

    private final TrendInterval every;

    public StatementSampler(TrendInterval every, List<StatementTimer> timers, StatementWaits waits) {
        super("statements", every);
        this.every = every;
        this.timers = timers;
        this.waits = waits;
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        List<QueryRow> extension = connection.rows("extension", Map.of("name", "pg_stat_statements"));
        try {
            if (!refused && !extension.isEmpty()) {
                read(new StatementSource.Extension(connection, extension.get(0).text("schema")), connection, readings);
                return;
            }
        } catch (JdbiException e) {
            // Asking again would put an error into the server's log each time.
            refused = SqlStates.of(e).equals(NOT_PRELOADED);
            if (!refused) {
                throw e;
            }
        }
        readings.unavailable(
                timers.isEmpty() ? "Statements" : "Statements' buffers, WAL and plans",
                "CREATE EXTENSION pg_stat_statements, which must also be in shared_preload_libraries.");
        if (!timers.isEmpty()) {
            read(new StatementSource.Scripts(timers), connection, readings);
        }
    }

    private void read(StatementSource source, SamplerConnection connection, Readings readings) {
        Map<String, StatementSource.Total> totals = source.totals();
        Map<String, StatementSource.Total> earlier = before;
        Instant since = source.isOfServer() == beforeOfServer ? beforeAt : null;
        Instant now = readings.now();
        rest(every.restAfter(totals.size()));
        before = totals;
        beforeAt = now;
        beforeOfServer = source.isOfServer();
        if (since == null) {
            return;
        }
        ignored.retainAll(totals.keySet());
        unnamed.keySet().retainAll(totals.keySet());
        Map<String, StatementUsage> used = new HashMap<>();
        totals.forEach((id, total) -> {
            StatementUsage last =
                    earlier.getOrDefault(id, StatementSource.Total.NONE).usage();
            if (total.usage().calls() != last.calls() && !ignored.contains(id)) {
                used.put(id, total.usage().since(last));
            }
        });
        nameTheBusiest(used, source, readings);
        used.keySet().removeAll(ignored);

        Duration over = Duration.between(since, now);
        StatementUsage others = StatementUsage.NONE;
        for (Map.Entry<String, StatementUsage> entry : used.entrySet()) {
            if (!named.contains(entry.getKey())) {
                unnamed.merge(entry.getKey(), entry.getValue(), StatementUsage::plus);
                others = others.plus(entry.getValue());
            }
        }
        report(Metric.OTHERS, others, over, readings);
        for (String id : named) {
            report(id, used.getOrDefault(id, StatementUsage.NONE), over, readings);
            reportLongest(id, earlier.get(id), totals.get(id), readings);
        }
        waits.take(named).forEachEntry((key, seconds) -> readings.addIncrease(key, seconds, over));
        tables.read(connection, readings);
        plans.read(used, tables, connection, readings);
    }

    private void nameTheBusiest(Map<String, StatementUsage> used, StatementSource source, Readings readings) {
        StatementUsage all = used.values().stream().reduce(StatementUsage.NONE, StatementUsage::plus);
        List<String> candidates = used.entrySet().stream()
                .filter(entry ->
                        !named.contains(entry.getKey()) && deservesAPlace(entry.getKey(), entry.getValue(), all))
                .sorted(Comparator.comparingDouble(entry -> -entry.getValue().get(Measure.SECONDS)))
                .limit(MAX_TEXTS_A_TURN)
                .map(Map.Entry::getKey)
                .toList();
        Map<String, String> texts = candidates.isEmpty() ? Map.of() : source.texts(candidates);
        for (String id : candidates) {
            String text = Secrets.maskStatement(texts.getOrDefault(id, ""));
            if (!Secrets.isQuery(text) || MONITORING.matcher(text).find()) {
                ignored.add(id);
            } else if (deservesAPlace(id, requireNonNull(used.get(id)), all)) {
                named.add(id);
                tables.add(id, text);
                if (source.isOfServer()) {
                    plans.add(id, text);
                }
                readings.event(new Event(
                        Event.Kind.STATEMENT,
                        readings.now(),
                        null,
                        id,
                        Ascii.truncate(SqlText.withoutLiterals(text), MAX_TEXT, "..."),
                        requireNonNullElse(unnamed.remove(id), StatementUsage.NONE)
                                .figures()));
            }
        }
    }

    private boolean deservesAPlace(String id, StatementUsage lately, StatementUsage all) {
        StatementUsage earlier = unnamed.getOrDefault(id, StatementUsage.NONE);
        boolean slow = lately.get(Measure.SECONDS) + lately.get(Measure.PLAN_SECONDS)
                >= NOTABLE_SHARE * (all.get(Measure.SECONDS) + all.get(Measure.PLAN_SECONDS));
        if (named.size() < PLACES) {
            return lately.calls() + earlier.calls() >= MIN_CALLS
                    && (slow || lately.calls() >= NOTABLE_SHARE * all.calls());
        }
        return named.size() < PLACES + RESERVED_PLACES
                && slow
                && earlier.calls() >= MIN_CALLS
                && lately.perCall(Measure.BUFFERS) > DEARER * (1 + earlier.perCall(Measure.BUFFERS));
    }

    /** What is zero is left out of the history, but for the calls and their time. */
    private static void report(String id, StatementUsage usage, Duration over, Readings readings) {
        for (Measure measure : Measure.ALL) {
            if (usage.get(measure) > 0 || measure == Measure.CALLS || measure == Measure.SECONDS) {
                readings.addIncrease(measure.of(id), usage.get(measure), over);
            }
        }
    }

    /** The server keeps only the longest call ever. But an interval's longest is at least its sum of squares over its sum. */
    private static void reportLongest(
            String id,
            StatementSource.@Nullable Total earlier,
            StatementSource.@Nullable Total now,
            Readings readings) {
        if (earlier != null
                && now != null
                && now.usage().calls() > earlier.usage().calls()) {
            StatementUsage used = now.usage().since(earlier.usage());
            double longest = (now.squaredSeconds() - earlier.squaredSeconds()) / used.get(Measure.SECONDS);
            if (longest >= Math.max(MIN_OUTLIER_SECONDS, OUTLIER_RATIO * used.perCall(Measure.SECONDS))) {
                readings.add(Metric.STATEMENT_LONGEST_SECONDS.of(id), longest);
            }
        }
    }
}
