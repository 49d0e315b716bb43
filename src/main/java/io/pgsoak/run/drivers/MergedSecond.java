package io.pgsoak.run.drivers;

import io.pgsoak.model.Event;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Sample;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Tick;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/**
 * The reports that count in one second, as one tick and one sample. Those of earlier seconds add to its counts, but not to
 * its levels.
 */
final class MergedSecond {
    private final Instant second;
    private final List<Tick.Driven> ticks;
    private final List<TickReport> current;
    private final List<TickReport> all;

    MergedSecond(Instant second, List<TickReport> reports) {
        this.second = second;
        all = reports;
        ticks = reports.stream().map(TickReport::tick).toList();
        current = reports.stream()
                .filter(report -> report.tick().at().equals(second))
                .toList();
    }

    List<Event> events() {
        return all.stream().flatMap(report -> report.events().stream()).toList();
    }

    Tick.Driven tick() {
        Map<String, List<Tick.Operation>> byType = ticks.stream()
                .flatMap(tick -> tick.operations().stream())
                .collect(Collectors.groupingBy(Tick.Operation::type, LinkedHashMap::new, Collectors.toList()));
        List<Tick.Upkeep> upkeep = ticks.stream()
                .<Tick.Upkeep>flatMap(tick -> Stream.ofNullable(tick.upkeep()))
                .toList();
        return new Tick.Driven(
                second,
                byType.values().stream().map(MergedSecond::operation).toList(),
                pool(ticks.stream().map(Tick.Driven::service)),
                total(ticks, Tick.Driven::dropped),
                // The whole load was silent for no longer than any share.
                current.stream()
                        .map(report -> report.tick().longestSilence())
                        .min(Comparator.naturalOrder())
                        .orElse(Duration.ZERO),
                new Tick.Clients(
                        (int) total(current, report -> report.tick().clients().connected()),
                        (int) total(current, report -> report.tick().clients().cutOff()),
                        total(ticks, tick -> tick.clients().unknownOutcomes())),
                ticks.stream()
                        .filter(tick -> !tick.lastError().isEmpty())
                        .max(Comparator.comparingLong(tick -> total(tick.operations(), Tick.Operation::errors)
                                + tick.clients().cutOff()))
                        .map(Tick.Driven::lastError)
                        .orElse(""),
                upkeep.isEmpty()
                        ? null
                        : new Tick.Upkeep(
                                operation(upkeep.stream()
                                        .map(Tick.Upkeep::transactions)
                                        .toList()),
                                add(upkeep.stream().map(Tick.Upkeep::rows))),
                add(ticks.stream().map(Tick.Driven::rowsWritten)));
    }

    /** How the drivers fared. */
    Sample sample(int shares) {
        Collection<TickReport.Effort> drivers = current.stream()
                .map(TickReport::effort)
                .collect(Collectors.toMap(TickReport.Effort::driver, effort -> effort, (one, other) -> one))
                .values();
        List<TickReport.Effort> efforts = all.stream().map(TickReport::effort).toList();
        return new Sample(
                "shares",
                second,
                List.of(
                        new Reading(Metric.DRIVERS_REPORTING.of(), drivers.size()),
                        new Reading(
                                Metric.DRIVERS_SHARES_RATIO.of(),
                                (double) current.stream()
                                                .filter(TickReport::whole)
                                                .map(TickReport::share)
                                                .distinct()
                                                .count()
                                        / shares),
                        new Reading(
                                Metric.DRIVERS_BUSIEST_RATIO.of(),
                                drivers.stream()
                                        .mapToDouble(driver -> Math.min(1, driver.cpuSeconds() / driver.cores()))
                                        .max()
                                        .orElse(0)),
                        new Reading(Metric.DRIVER_CORES.of(), (double) total(drivers, TickReport.Effort::cores)),
                        increase(Metric.DRIVERS_LATE_TICKS.of(), (double) all.stream()
                                .filter(report -> report.tick().at().isBefore(second))
                                .count()),
                        increase(
                                Metric.DRIVER_CPU_SECONDS.of(),
                                drivers.stream()
                                        .mapToDouble(TickReport.Effort::cpuSeconds)
                                        .sum()),
                        increase(
                                Metric.DRIVER_PAUSE_SECONDS.of(),
                                drivers.stream()
                                        .mapToDouble(TickReport.Effort::pauseSeconds)
                                        .average()
                                        .orElse(0)),
                        increase(
                                Metric.DRIVER_LATENESS_SECONDS.of(),
                                efforts.stream()
                                        .mapToDouble(TickReport.Effort::latenessSeconds)
                                        .sum()),
                        increase(Metric.DRIVER_WAKE_UPS.of("on_time"), (double)
                                total(efforts, TickReport.Effort::onTime)),
                        increase(Metric.DRIVER_WAKE_UPS.of("late"), (double) total(efforts, TickReport.Effort::late))));
    }

    private static Reading increase(SeriesKey key, double amount) {
        return new Reading(key, amount, 0, 1);
    }

    private static Tick.Operation operation(List<Tick.Operation> parts) {
        return new Tick.Operation(
                parts.get(0).type(),
                total(parts, Tick.Operation::committed),
                total(parts, Tick.Operation::rolledBack),
                total(parts, Tick.Operation::errors),
                total(parts, Tick.Operation::retries),
                pool(parts.stream().map(Tick.Operation::response)));
    }

    private static Latency pool(Stream<Latency> parts) {
        Histogram sum = new Histogram(Latency.SIGNIFICANT_DIGITS);
        parts.forEach(part -> part.addTo(sum));
        return Latency.ofMicros(sum);
    }

    private static Map<String, Long> add(Stream<Map<String, Long>> parts) {
        return parts.flatMap(part -> part.entrySet().stream())
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum));
    }

    private static <T> long total(Collection<T> parts, ToLongFunction<T> figure) {
        return parts.stream().mapToLong(figure).sum();
    }
}
