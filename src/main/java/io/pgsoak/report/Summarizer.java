package io.pgsoak.report;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.config.VerdictSettings;
import io.pgsoak.diagnosis.projection.Forecasts;
import io.pgsoak.diagnosis.projection.KeptProjections;
import io.pgsoak.diagnosis.projection.Observations;
import io.pgsoak.diagnosis.projection.ProjectionScore;
import io.pgsoak.diagnosis.projection.RunModel;
import io.pgsoak.diagnosis.stats.WraparoundForecaster;
import io.pgsoak.diagnosis.verdict.Evidence;
import io.pgsoak.diagnosis.verdict.Fidelity;
import io.pgsoak.diagnosis.verdict.LimitResult;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.RunHistory;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.Alert;
import io.pgsoak.model.Consistency;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Run;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Tick;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works out a run's summary. */
public final class Summarizer {
    private static final String NEW_ORDER = "new_order";
    private static final int MAX_EVENTS = 100_000;

    private final RunHistory history;
    private final FrameSum totals;
    private final List<StepReport> steps;
    private final Freezing freezing;
    private final Evidence evidence;

    private Summarizer(RunHistory history) {
        this.history = history;
        totals = history.totals();
        steps = StepReport.all(history);
        VerdictSettings verdictSettings =
                VerdictSettings.stored(history.run().setup().configuration());
        RunTrend trend = RunTrend.of(history, verdictSettings.window());
        List<Event> events = Evidence.EVENTS.stream()
                .flatMap(kind -> history.events(Set.of(kind), Instant.EPOCH, RunHistory.FOR_EVER, MAX_EVENTS).stream())
                .toList();
        freezing = Freezing.of(history, events, new WraparoundForecaster(trend, verdictSettings));
        // Steps differ by design, so the limit is held against the most restless of them.
        Double variation = steps.isEmpty()
                ? throughput(totals).cv()
                : steps.stream()
                        .map(StepReport::cv)
                        .filter(Objects::nonNull)
                        .max(Double::compare)
                        .orElse(null);
        evidence = new Evidence(
                verdictSettings,
                totals,
                trend,
                new RunModel(Observations.of(history, history.end()), verdictSettings.window()),
                history.alerts(),
                LimitResult.check(verdictSettings.limits(), totals, trend, variation),
                events,
                history.run().setup().shortIntervals(),
                history.run().ending());
    }

    /** What the run's verdict rests on. */
    public static Evidence evidence(RunHistory history) {
        return new Summarizer(history).evidence;
    }

    public static Summary summarize(RunHistory history) {
        return history.sealedSummary()
                .map(json -> SummaryCodec.decode(json))
                .orElseGet(() -> new Summarizer(history).summary());
    }

    /** A run's manifest, as JSON. */
    public static String manifest(RunHistory history) {
        return history.run().setup().manifest();
    }

    private Summary summary() {
        Costs costs = new Costs(totals);
        SpaceReport space = new SpaceReport(totals);
        Incidents incidents = new Incidents(history);
        Run run = history.run();
        Run.Ending ending = run.ending();
        Consistency consistency = run.consistency();
        Duration planned = run.setup().duration();
        List<Alert> alerts = evidence.alerts();
        double seconds =
                totals.get(Metric.THROUGHPUT_TPS.of()).map(Bucket::weight).orElse(0.0);
        Verdict verdict = Verdict.of(evidence);
        Observations observations = evidence.model().observations();
        Duration needed = verdict.needed();
        return new Summary(
                run.id(),
                RunConditions.label(run),
                run.state(),
                verdict.answer(),
                verdict.reason(),
                verdict.checks(),
                verdict.notCovered(),
                needed == null ? null : needed.toSeconds(),
                ending == null ? null : ending.remark(),
                incidents.notUndone(),
                incidents.failedActions(),
                run.startedAt(),
                ending == null ? null : ending.at(),
                run.setup().target(),
                run.setup().serverVersion(),
                run.setup().workload(),
                RunConditions.aged(run),
                RunConditions.memory(run),
                seconds,
                planned == null ? null : planned.toSeconds(),
                count(Metric.TRANSACTIONS),
                totals.total(Metric.TRANSACTIONS, NEW_ORDER),
                totals.total(Metric.TRANSACTIONS, NEW_ORDER, Tick.COMMITTED),
                totals.total(Metric.TRANSACTION_ERRORS),
                totals.total(Metric.TRANSACTIONS_UNKNOWN),
                totals.total(Metric.TRANSACTIONS_UNKNOWN) == null || !keptLedger(run) ? null : incidents.commitsLost(),
                totals.total(Metric.TRANSACTION_RETRIES),
                totals.total(Metric.TRANSACTIONS_DROPPED),
                throughput(totals),
                costs.rows(),
                Percentiles.of(totals.latency(Metric.TRANSACTION_LATENCY_SECONDS)),
                Percentiles.of(totals.latency(Metric.TRANSACTION_SERVICE_SECONDS)),
                costs.transactionTypes(),
                StatementView.all(history, evidence),
                Fidelity.of(evidence).orElse(null),
                steps,
                costs.upkeep(),
                space.space(),
                space.relations(),
                ClusterView.of(totals),
                costs.perTransaction(),
                wal(),
                new Summary.Checkpoints(
                        totals.total(Metric.CHECKPOINTS, "timed"), totals.total(Metric.CHECKPOINTS, "requested")),
                totals.total(Metric.AUTOVACUUMS),
                totals.total(Metric.AUTOVACUUMS_CANCELLED),
                costs.waits(),
                costs.sampling(),
                DriverView.of(totals, alerts),
                unavailable(),
                consistency == null ? null : ConsistencyView.of(consistency),
                incidents.gaps(),
                incidents.outages(),
                incidents.serverRestarts(),
                incidents.orders(),
                evidence.limits(),
                freezing,
                Forecasts.of(evidence.trend(), evidence.verdictSettings(), evidence.model()),
                Projections.view(history, observations),
                ProjectionScore.of(KeptProjections.of(history), observations).orElse(null),
                AlertView.all(alerts));
    }

    /** A manifest that does not say is from a release in which only TPC-C kept one. */
    private static boolean keptLedger(Run run) {
        JsonNode own = Json.read(run.setup().manifest()).path("pgsoak");
        return own.path("ledger")
                .asBoolean(own.at("/configuration/workload/type").asText("tpcc").equals("tpcc"));
    }

    private static Summary.Throughput throughput(FrameSum totals) {
        Bucket tps = totals.get(Metric.THROUGHPUT_TPS.of()).orElse(null);
        if (tps == null) {
            return new Summary.Throughput(null, null, null, 0, null, null);
        }
        Long newOrders = totals.total(Metric.TRANSACTIONS, NEW_ORDER);
        OptionalDouble variation = tps.variation();
        return new Summary.Throughput(
                tps.mean(),
                newOrders == null ? null : newOrders * 60 / tps.weight(),
                variation.isPresent() ? variation.getAsDouble() : null,
                requireNonNullElse(totals.total(Metric.ZERO_SECONDS), 0L),
                tps.min(),
                tps.max());
    }

    /** Each thing once, though a resumed run says it again. */
    private List<Summary.Unavailable> unavailable() {
        Map<String, Summary.Unavailable> bySubject = new TreeMap<>();
        evidence.events().stream()
                .filter(event -> event.kind() == Event.Kind.UNAVAILABLE)
                .forEach(event ->
                        bySubject.put(event.subject(), new Summary.Unavailable(event.subject(), event.text())));
        return List.copyOf(bySubject.values());
    }

    private Summary.Wal wal() {
        SeriesKey position = Metric.WAL_POSITION_BYTES.of();
        return new Summary.Wal(
                totals.total(Metric.WAL_BYTES),
                lsn(totals.first(position)),
                lsn(totals.last(position)),
                totals.total(Metric.WAL_RECORDS),
                totals.total(Metric.WAL_FULL_PAGE_IMAGES));
    }

    private static @Nullable String lsn(@Nullable Long position) {
        return position == null ? null : String.format(Locale.ROOT, "%X/%X", position >>> 32, position & 0xFFFF_FFFFL);
    }

    /** For what the driver counts itself, where no record means none. */
    private long count(Metric counter, String... labels) {
        return requireNonNullElse(totals.total(counter, labels), 0L);
    }
}
