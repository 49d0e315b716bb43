package io.pgsoak.report.timeline;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.pgsoak.diagnosis.throughput.ThroughputStall;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.Frame;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Event;
import io.pgsoak.model.LoadStep;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Run;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

/** Finds the stalls in load frames of any resolution, down to those of one second, which raise no alert. */
final class Dips implements Consumer<Frame> {
    static final Set<Metric> METRICS = Set.of(
            Metric.THROUGHPUT_TPS,
            Metric.RATE_SCHEDULED_TPS,
            Metric.ZERO_SECONDS,
            Metric.LONGEST_SILENCE_SECONDS,
            Metric.DRIVERS_SHARES_RATIO);

    private static final double USUAL_SECONDS = 60;
    private static final int MAX_EVENTS = 10_000;

    private final NavigableSet<Instant> rateChanges = new TreeSet<>();
    private final RangeSet<Instant> untimedSteps = TreeRangeSet.create();
    private final RangeSet<Instant> shortOfDrivers = TreeRangeSet.create();
    private final List<Event> outages = new ArrayList<>();
    private final List<Dip> dips = new ArrayList<>();
    /** Times at which sessions are known to have been kept waiting. */
    private final NavigableSet<Instant> waits = new TreeSet<>();

    /** A run that ends after some number of transactions uses only a part of its last second. */
    private final Instant lastSecond;

    private boolean watched;
    private double usual;
    private double secondsSeen;

    Dips(RunHistory history, Instant from, Instant to) {
        Run run = history.run();
        lastSecond = run.state() == Run.State.FINISHED && run.setup().duration() == null
                ? history.end().minusSeconds(2)
                : Instant.MAX;
        for (Event event : history.events(Set.of(Event.Kind.RATE_CHANGED, Event.Kind.OUTAGE), from, to, MAX_EVENTS)) {
            if (event.kind() == Event.Kind.OUTAGE) {
                outages.add(event);
            } else {
                rateChanges.add(event.at());
            }
        }
        for (LoadStep step : history.steps()) {
            rateChanges.add(step.at());
            untimedSteps.remove(Range.atLeast(step.at()));
            if (step.untimed()) {
                untimedSteps.add(Range.atLeast(step.at()));
            }
        }
        history.events(Set.of(Event.Kind.BLOCKING), from, to, MAX_EVENTS).forEach(event -> waits.add(event.at()));
        history.alerts().stream()
                .filter(alert -> alert.name() == AlertName.THROUGHPUT_STALL)
                .forEach(alert -> waits.add(alert.firedAt()));
    }

    /** Those of a range, as finely as a resolution and expiry allow. */
    static List<Dip> in(RunHistory history, Resolution resolution, Instant from, Instant to) {
        Instant start = Resolution.floor(from.minusSeconds((long) USUAL_SECONDS), resolution.length());
        Dips dips = new Dips(history, start, to);
        history.scan(resolution, start, to, METRICS, dips);
        return dips.found().stream().filter(dip -> dip.overlaps(from, to)).toList();
    }

    @Override
    public void accept(Frame frame) {
        Bucket shares = frame.values().get(Metric.DRIVERS_SHARES_RATIO.of());
        if (shares != null && shares.min() < 1) {
            shortOfDrivers.add(Range.closedOpen(
                    frame.start(), frame.start().plus(frame.resolution().length())));
        }
        Bucket tps = frame.values().get(Metric.THROUGHPUT_TPS.of());
        if (tps == null) {
            return;
        }
        watched = !frame.values().containsKey(Metric.LONGEST_SILENCE_SECONDS.of());
        Instant end = frame.start().plus(frame.resolution().length());
        boolean commanded = untimedSteps.contains(frame.start())
                || !rateChanges.subSet(frame.start().minusSeconds(1), end).isEmpty();
        double expected = frame.resolution() == Resolution.RAW ? usual : Math.max(usual, tps.mean());
        Bucket asked = frame.values().get(Metric.RATE_SCHEDULED_TPS.of());
        expected = asked == null ? expected : Math.min(expected, asked.min());
        double silence = figure(frame, Metric.LONGEST_SILENCE_SECONDS, Bucket::max);
        if (!commanded && (silence >= 1 || tps.min() < ThroughputStall.STALLED_SHARE * expected)) {
            boolean second = frame.resolution() == Resolution.RAW;
            // A silence that ended in this second began in the one before.
            Instant start =
                    second && silence >= 1 && tps.sum() > 0 ? frame.start().minusSeconds(1) : frame.start();
            double empty = figure(frame, Metric.ZERO_SECONDS, Bucket::sum);
            add(new Dip(start, end, Math.max(1, Math.max(silence, empty)), tps.min(), expected), second);
        }
        if (commanded) {
            usual = 0;
            secondsSeen = 0;
        } else if (tps.sum() > 0) {
            secondsSeen = Math.min(USUAL_SECONDS, secondsSeen + tps.weight());
            usual += (tps.mean() - usual) * Math.min(1, tps.weight() / secondsSeen);
        }
    }

    /**
     * Without those that chance explains at a low rate, that lacked a driver, or that are an outage. Load from elsewhere may
     * also simply stop.
     */
    List<Dip> found() {
        return dips.stream()
                .filter(dip -> dip.seconds() > 1 || dip.to().isBefore(lastSecond))
                .filter(dip -> !watched
                        || !waits.subSet(dip.from(), true, dip.to(), true).isEmpty())
                .filter(dip -> dip.seconds() * dip.usualTps() >= ThroughputStall.MIN_MISSED)
                .filter(dip -> !shortOfDrivers.encloses(Range.closedOpen(dip.from(), dip.to())))
                .filter(dip -> outages.stream().noneMatch(outage -> dip.overlaps(outage.at(), outage.end())))
                .toList();
    }

    /** Seconds that touch are one stall. Minutes that touch may well hold two. */
    private void add(Dip dip, boolean second) {
        Dip last = dips.isEmpty() ? null : dips.get(dips.size() - 1);
        if (!second || last == null || dip.from().isAfter(last.to())) {
            dips.add(dip);
            return;
        }
        // A second in which a silence ended is no whole second more.
        double seconds = Math.max(dip.seconds(), last.seconds() + (dip.from().equals(last.to()) ? 1 : 0));
        dips.set(
                dips.size() - 1,
                new Dip(last.from(), dip.to(), seconds, Math.min(last.lowestTps(), dip.lowestTps()), last.usualTps()));
    }

    private static double figure(Frame frame, Metric metric, ToDoubleFunction<Bucket> figure) {
        Bucket bucket = frame.values().get(metric.of());
        return bucket == null ? 0 : figure.applyAsDouble(bucket);
    }
}
