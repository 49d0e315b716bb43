package io.pgsoak.diagnosis.detect;

import io.pgsoak.config.AlertsConfig;
import io.pgsoak.config.Config;
import io.pgsoak.diagnosis.projection.RunModel;
import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.history.RecentHistory;
import io.pgsoak.history.RecentSeries;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Event;
import io.pgsoak.model.Fact;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Tick;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a detector may look at.
 *
 * @param tick the last one
 * @param now its end
 * @param since when load began, or began again after a gap, at another rate or in another step; nothing before it is judged
 * @param rate what is asked for at present; null for flat out
 * @param left the load still to be done; null for a run without an end
 */
public record DetectorContext(
        Tick tick,
        Instant now,
        Instant since,
        @Nullable Duration left,
        @Nullable Double rate,
        RecentHistory recent,
        RunTrend trend,
        RunModel model,
        Config config,
        AlertEvaluator alerts)
        implements CauseContext {
    /** The subject of alerts about the load as a whole. */
    public static final String WORKLOAD = "workload";
    /** The subject of alerts about the server as a whole. */
    public static final String SERVER = "server";

    private static final double MAX_NAPTIME_SECONDS = 60;
    private static final Duration MIN_STALE_AFTER = Duration.ofSeconds(10);

    @Override
    public Duration window() {
        return config.alerts().window();
    }

    public AlertsConfig.Thresholds thresholds() {
        return config.alerts().thresholds();
    }

    @Override
    public Duration interval() {
        return config.sampling().interval();
    }

    @Override
    public Collection<Alert> firing(AlertName name) {
        return alerts.firing(name);
    }

    /** Whether a step began with the last tick, or is one that has no throughput to judge. */
    public boolean isBetweenLoads() {
        return trend.step()
                .filter(step -> step.untimed() || step.at().equals(tick.at()))
                .isPresent();
    }

    /** Whether some share of the load had no driver in the last tick, which then says nothing about the server. */
    public boolean lacksShares() {
        return lacksShares(recent);
    }

    public static boolean lacksShares(RecentHistory recent) {
        return recent.get(Metric.DRIVERS_SHARES_RATIO.of()).last().orElse(1) < 1;
    }

    /** Whether there has been unbroken load for this long. */
    public boolean covers(Duration span) {
        return !ago(span).isBefore(since);
    }

    /** A gauge's level, unless its sampler has missed several turns. */
    public OptionalDouble level(SeriesKey key) {
        RecentSeries series = series(key);
        return series.lastAt().filter(this::isFresh).isPresent() ? series.last() : OptionalDouble.empty();
    }

    /** The latest fact of a kind, unless its sampler has missed several turns. */
    public <F extends Fact> Optional<F> fact(Class<F> type) {
        return recent.fact(type).filter(seen -> isFresh(seen.at())).map(RecentHistory.Seen::fact);
    }

    /** Transactions a second in each tick of the last interval, without any that lie before a gap. */
    public double[] throughput(Duration span) {
        return series(Metric.THROUGHPUT_TPS.of()).rates(covers(span) ? ago(span) : since, now);
    }

    /** Whether the rate follows a schedule at present. */
    public boolean isScheduled() {
        return series(Metric.RATE_SCHEDULED_TPS.of())
                .lastAt()
                .filter(tick.at()::equals)
                .isPresent();
    }

    /** Like {@link #throughput}, but as it would have been if a schedule had asked for its mean rate all the time. */
    public double[] evenedThroughput(Duration span) {
        double[] rates = throughput(span);
        double[] asked = series(Metric.RATE_SCHEDULED_TPS.of()).between(covers(span) ? ago(span) : since, now);
        if (asked.length == rates.length && asked.length > 0) {
            double mean = Stats.mean(asked);
            Arrays.setAll(rates, second -> mean + rates[second] - asked[second]);
        }
        return rates;
    }

    /** How long autovacuum is given to act: a window, and at least three times autovacuum_naptime, up to three minutes. */
    public Duration vacuumPeriod() {
        double naptime = series(Metric.AUTOVACUUM_NAPTIME_SECONDS.of()).last().orElse(MAX_NAPTIME_SECONDS);
        Duration naptimes = Duration.ofSeconds(3 * (long) Math.min(MAX_NAPTIME_SECONDS, naptime));
        return Collections.max(
                List.of(window(), naptimes.plus(interval()), interval().multipliedBy(3)));
    }

    /** Whether nothing gets done at present, which is for the alerts on stalls and outages alone to say. */
    public boolean isInterrupted() {
        return alerts.isFiring(AlertName.THROUGHPUT_STALL) || alerts.isFiring(AlertName.TARGET_DOWN);
    }

    /** Whether the target was out for long enough to leave a mark on the throughput of the last interval. */
    public boolean hadOutage(Duration span) {
        return recent.events(Event.Kind.OUTAGE, ago(span)).stream()
                .anyMatch(outage -> Duration.between(outage.at(), outage.end())
                                .multipliedBy(50)
                                .compareTo(span)
                        > 0);
    }

    /** The statement that would let pgsoak see other sessions; empty if it sees them. */
    public Optional<String> missingGrant() {
        return recent.events(Event.Kind.UNAVAILABLE, Instant.EPOCH).stream()
                .map(Event::text)
                .filter(remedy -> remedy.startsWith("GRANT pg_monitor "))
                .findFirst();
    }

    /** Findings that all is well with every subject on which an alert of this name fires. */
    public List<Finding> allClear(AlertName name) {
        return !alerts.isFiring(name)
                ? List.of()
                : alerts.firing(name).stream()
                        .map(alert -> Finding.clear(alert.subject()))
                        .toList();
    }

    /** A finding on one subject, and that all is well with any other. */
    public List<Finding> only(AlertName name, Finding finding) {
        return Stream.concat(
                        Stream.of(finding),
                        allClear(name).stream().filter(other -> !other.subject().equals(finding.subject())))
                .toList();
    }

    private boolean isFresh(Instant at) {
        return !at.isBefore(ago(MIN_STALE_AFTER.plus(interval().multipliedBy(2))));
    }
}
