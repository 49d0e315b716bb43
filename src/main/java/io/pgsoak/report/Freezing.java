package io.pgsoak.report;

import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.stats.WraparoundForecaster;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Event;
import io.pgsoak.model.IdKind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The freezes to prevent wraparound that a run saw.
 *
 * @param nextSeconds until the next is due, at the present pace
 * @param nextIds the kind of id that it is due for
 * @param freezes the last few
 */
public record Freezing(
        long count, @Nullable Long nextSeconds, @Nullable IdKind nextIds, List<Freeze> freezes) {
    private static final int MAX_READ = 100_000;
    public static final int MAX_LISTED = 20;

    /**
     * One freeze, from when the oldest id reached its limit until it was back under it.
     *
     * @param table the one that was frozen for multixacts or by its own limit; null for a freeze of the server
     * @param usualTps in the window before it
     * @param walBytes of the whole server in that time
     * @param usualWalBytes what as long a time would have taken before it
     * @param tables those in the target database that the server's log names; null where it names none
     * @param vacuumWalBytes what their vacuums wrote
     */
    public record Freeze(
            Instant at,
            double seconds,
            @Nullable String table,
            @Nullable Double peakAgeXids,
            @Nullable Double peakAgeMultixacts,
            @Nullable Double tps,
            @Nullable Double usualTps,
            @Nullable Double walBytes,
            @Nullable Double usualWalBytes,
            @Nullable Long tables,
            @Nullable Double vacuumWalBytes) {}

    static Freezing of(RunHistory history, List<Event> events, WraparoundForecaster outlook) {
        List<Event> all = events.stream()
                .filter(event -> event.kind() == Event.Kind.FREEZE)
                .toList();
        Optional<WraparoundForecaster.Due> next = outlook.next();
        return new Freezing(
                all.size(),
                next.map(due -> Math.round(due.seconds())).orElse(null),
                next.map(WraparoundForecaster.Due::ids).orElse(null),
                all.stream()
                        .skip(Math.max(0, all.size() - MAX_LISTED))
                        .map(event -> freeze(history, event))
                        .toList());
    }

    private static Freeze freeze(RunHistory history, Event event) {
        String table = event.subject().equals(DetectorContext.SERVER) ? null : event.subject();
        List<Event> vacuums = history.events(Set.of(Event.Kind.AUTOVACUUM), event.at(), event.end(), MAX_READ).stream()
                .filter(vacuum -> vacuum.figures().getOrDefault("toPreventWraparound", 0.0) > 0)
                .filter(vacuum -> table == null || vacuum.subject().equals(table.replace("\"", "")))
                .toList();
        Map<String, Double> figures = event.figures();
        return new Freeze(
                event.at(),
                (double) Duration.between(event.at(), event.end()).toMillis() / 1000,
                table,
                figures.get("peakAgeXids"),
                figures.get("peakAgeMultixacts"),
                figures.get("tps"),
                figures.get("usualTps"),
                figures.get("walBytes"),
                figures.get("usualWalBytes"),
                vacuums.isEmpty()
                        ? null
                        : vacuums.stream().map(Event::subject).distinct().count(),
                vacuums.isEmpty()
                        ? null
                        : vacuums.stream()
                                .mapToDouble(vacuum -> vacuum.figures().getOrDefault("walBytes", 0.0))
                                .sum());
    }
}
