package io.pgsoak.report;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.config.VerdictSettings;
import io.pgsoak.diagnosis.projection.Observations;
import io.pgsoak.diagnosis.projection.Projection;
import io.pgsoak.diagnosis.projection.Projector;
import io.pgsoak.diagnosis.projection.WhatIf;
import io.pgsoak.diagnosis.stats.Forecast;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Aged;
import io.pgsoak.model.Alert;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.MemoryLimit;
import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.Severity;
import io.pgsoak.model.SoakException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Projects stored runs. */
public final class Projections {
    /** How far a projection goes unless it is told otherwise. */
    public static final Duration USUAL = Duration.ofDays(30);

    public static final Duration FARTHEST = Duration.ofSeconds((long) Forecast.FARTHEST_SECONDS);

    private static final int MAX_GAPS = 100_000;

    private Projections() {}

    /**
     * Carries a run's load on.
     *
     * @param at the load since its start; null for 30 days, or twice its length if that is more
     * @param first how much of its load to go by; null for all
     */
    public static Projection of(RunHistory history, @Nullable Duration at, @Nullable Duration first, WhatIf whatIf) {
        Instant until = first == null ? history.end() : endOf(first, history);
        Observations seen = Observations.of(history, until);
        if (!Projector.hasBasis(seen)) {
            throw SoakException.unable(
                    "Run " + history.run().id() + " gives no basis for a projection: "
                            + (seen.seconds() < Projector.MIN_SECONDS
                                    ? "it has " + Format.seconds(seen.seconds()) + " of load, and needs "
                                            + Format.seconds(Projector.MIN_SECONDS) + " at the least."
                                    : "the size of its database was never read."),
                    "Run for ten minutes or more, so that each busy table is vacuumed a few times.");
        }
        if (at != null && (double) at.toSeconds() < seen.seconds() - Projector.MIN_SECONDS) {
            throw SoakException.badInput(
                    "Run " + history.run().id() + " has already had " + Format.seconds(seen.seconds())
                            + " of load, which is more than " + Format.duration(at) + ".",
                    "--at counts from the run's start. Give a later time, or go by only a part of the run with --first.");
        }
        return projector(history, seen, until)
                .project(at == null ? usualSeconds(seen) : (double) at.toSeconds(), whatIf);
    }

    /** That of the summary; null if there is no basis for one. */
    static @Nullable ProjectionView view(RunHistory history, Observations seen) {
        return Projector.hasBasis(seen)
                ? ProjectionView.of(projector(history, seen, history.end()).project(usualSeconds(seen), new WhatIf()))
                : null;
    }

    /** For several questions about one run; empty if it gives no basis. */
    public static Optional<Projector> projector(RunHistory history) {
        Observations seen = Observations.of(history, history.end());
        return Projector.hasBasis(seen) ? Optional.of(projector(history, seen, history.end())) : Optional.empty();
    }

    private static double usualSeconds(Observations seen) {
        return Math.max((double) USUAL.toSeconds(), 2 * seen.seconds());
    }

    private static Projector projector(RunHistory history, Observations seen, Instant until) {
        Long capacity =
                VerdictSettings.stored(history.run().setup().configuration()).diskCapacity();
        Aged aged = RunConditions.aged(history.run());
        List<Alert> problems = history.alerts().stream()
                .filter(alert -> alert.diagnosis().severity() == Severity.PROBLEM)
                .filter(alert -> until.isBefore(history.end())
                        ? !alert.firedAt().isAfter(until)
                                && (alert.resolvedAt() == null
                                        || alert.resolvedAt().isAfter(until))
                        : alert.isFiring())
                .toList();
        return new Projector(
                seen,
                new Projector.Host(
                        capacity == null ? Double.NaN : capacity.doubleValue(),
                        memoryBytes(history),
                        aged == null ? 0 : (double) aged.seconds()),
                problems);
    }

    /** The private server's limit, or its host's memory, or what a DBA has told the planner of the cache. */
    private static double memoryBytes(RunHistory history) {
        JsonNode manifest = Json.read(history.run().setup().manifest());
        MemoryLimit limit = RunConditions.memory(history.run());
        double told = ServerSettings.quantity(
                manifest.at("/server/settings/effective_cache_size").asText());
        return limit != null
                ? (double) limit.bytes()
                : manifest.at("/serverHost/memoryBytes").asDouble(told);
    }

    /** When some load had been done. Gaps do not count. */
    private static Instant endOf(Duration load, RunHistory history) {
        Instant end = history.run().startedAt().plus(load);
        for (Event gap : history.events(Set.of(Event.Kind.GAP), Instant.EPOCH, RunHistory.FOR_EVER, MAX_GAPS)) {
            end = gap.at().isBefore(end) ? end.plus(Duration.between(gap.at(), gap.end())) : end;
        }
        return end.isBefore(history.end()) ? end : history.end();
    }
}
