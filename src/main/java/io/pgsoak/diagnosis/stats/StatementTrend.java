package io.pgsoak.diagnosis.stats;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.Event;
import io.pgsoak.model.StatementUsage;
import io.pgsoak.model.StatementUsage.Measure;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * What a call of one statement cost early in a run, and what it costs now. Times are seconds of load.
 *
 * @param planNow empty if it has not been explained
 * @param late since {@code lately}
 * @param parts the same in up to four parts
 * @param quarters those of the last third of the run, or of the same time if that is longer
 */
public record StatementTrend(
        String id,
        String text,
        Early early,
        String planNow,
        StatementUsage late,
        List<StatementUsage> parts,
        List<StatementUsage> quarters,
        double lately) {
    public static final Set<Event.Kind> EVENTS = Sets.immutableEnumSet(Event.Kind.STATEMENT, Event.Kind.STATEMENT_PLAN);

    public static final double DEARER = 3;
    public static final double MIN_PAGES = 20;

    private static final int PARTS = 4;
    private static final int MIN_CALLS = 4;
    private static final double MIN_CLIMB = 1.1;
    private static final double MAX_STEP_SHARE = 0.7;

    /** The first fifth of its time after the warm-up. The plan is empty if it was not explained by then. */
    public record Early(StatementUsage usage, double from, double until, String plan) {}

    /**
     * That of each statement that has had enough calls, for long enough.
     *
     * @param events oldest first within each kind
     * @param span the least time that counts as now
     */
    public static List<StatementTrend> all(RunTrend trend, List<Event> events, Duration window, Duration span) {
        double start = ThroughputDropFinder.warmUp(trend, window);
        ListMultimap<String, Event> plans = Multimaps.index(
                events.stream()
                        .filter(event -> event.kind() == Event.Kind.STATEMENT_PLAN)
                        .toList(),
                Event::subject);
        Set<String> seen = new HashSet<>();
        return events.stream()
                .filter(event -> event.kind() == Event.Kind.STATEMENT && seen.add(event.subject()))
                .flatMap(named ->
                        of(trend, named, plans.get(named.subject()), start, (double) span.toSeconds()).stream())
                .toList();
    }

    private static Optional<StatementTrend> of(
            RunTrend trend, Event named, List<Event> plans, double start, double span) {
        String id = named.subject();
        double end = trend.seconds();
        double from = Math.max(start, trend.secondAt(named.at()));
        StatementUsage early = StatementUsage.ofFigures(named.figures());
        double until = from + Math.max(trend.resolution(), (end - from) / 5);
        if (from > start + span && early.calls() >= MIN_CALLS) {
            until = from;
            from = start;
        } else {
            while (until < end && usage(trend, id, from, until).calls() < MIN_CALLS) {
                until += until - from;
            }
            early = usage(trend, id, from, until);
        }
        double lately = Math.min(end - span, trend.curve(Measure.CALLS.of(id)).since(PARTS * MIN_CALLS));
        if (!(lately >= until)) {
            return Optional.empty();
        }
        double explainedBy = until;
        String planThen = plans.stream()
                .filter(plan -> trend.secondAt(plan.at()) < explainedBy)
                .reduce((older, newer) -> newer)
                .map(Event::text)
                .orElse("");
        return Optional.of(new StatementTrend(
                id,
                named.text(),
                new Early(early, from, until, planThen),
                plans.isEmpty() ? "" : plans.get(plans.size() - 1).text(),
                usage(trend, id, lately, end),
                parts(trend, id, lately),
                parts(trend, id, Math.min(lately, end - (end - from) / 3)),
                lately));
    }

    public static StatementUsage usage(RunTrend trend, String id, double from, double to) {
        return StatementUsage.of(measure -> trend.curve(measure.of(id)).sum(from, to));
    }

    private static List<StatementUsage> parts(RunTrend trend, String id, double from) {
        double length = (trend.seconds() - from) / PARTS;
        return IntStream.range(0, PARTS)
                .mapToObj(part -> usage(trend, id, from + part * length, from + (part + 1) * length))
                .filter(usage -> usage.calls() > 0)
                .toList();
    }

    /** The buffers and the temporary pages of a call, which do not depend on how busy the host is. */
    public static double pages(StatementUsage usage) {
        return usage.perCall(Measure.BUFFERS) + usage.perCall(Measure.TEMP_BYTES) / CompactSizeEstimator.PAGE_BYTES;
    }

    /** The time of a call, with its planning. */
    public static double seconds(StatementUsage usage) {
        return usage.perCall(Measure.SECONDS) + usage.perCall(Measure.PLAN_SECONDS);
    }

    public StatementTrend against(Early other) {
        return new StatementTrend(id, text, other, planNow, late, parts, quarters, lately);
    }

    /** Whether a cost has stayed above what it was in every part of the time, by a factor and by an amount. */
    public boolean isUp(ToDoubleFunction<StatementUsage> cost, double ratio, double amount) {
        double before = cost.applyAsDouble(early.usage);
        return parts.size() > 1
                && parts.stream().mapToDouble(cost).allMatch(now -> now >= ratio * before && now - before >= amount);
    }

    public boolean isUp(Measure measure, double ratio, double amount) {
        return isUp(usage -> usage.perCall(measure), ratio, amount);
    }

    public double ratio(ToDoubleFunction<StatementUsage> cost) {
        return cost.applyAsDouble(late) / cost.applyAsDouble(early.usage);
    }

    public double rise(ToDoubleFunction<StatementUsage> cost) {
        return cost.applyAsDouble(late) - cost.applyAsDouble(early.usage);
    }

    /** Whether it takes three times the pages. One that does more, such as a worker whose queue has filled, is no dearer. */
    public boolean takesMorePages() {
        boolean doesMore =
                ratio(usage -> 1 + usage.perCall(Measure.ROWS)) >= ratio(StatementTrend::pages) / 2 && !isClimbing();
        return isUp(StatementTrend::pages, DEARER, MIN_PAGES) && ratio(StatementTrend::seconds) >= 1.5 && !doesMore;
    }

    /** Whether it is known in more than its time. */
    public boolean countsPages() {
        return pages(late) > 0;
    }

    /** Whether it still gets dearer, and not in one step. */
    public boolean isClimbing() {
        double[] costs = quarters.stream()
                .mapToDouble(countsPages() ? StatementTrend::pages : StatementTrend::seconds)
                .toArray();
        return costs.length == PARTS
                && costs[PARTS - 1] >= MIN_CLIMB * costs[0]
                && IntStream.range(1, PARTS)
                        .mapToDouble(i -> costs[i] - costs[i - 1])
                        .allMatch(step -> step > 0 && step <= MAX_STEP_SHARE * (costs[PARTS - 1] - costs[0]));
    }
}
