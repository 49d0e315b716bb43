package io.pgsoak.sample.space;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import io.pgsoak.history.NameLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Chooses the relations that have series of their own. One keeps its place until another is twice as bad, so that
 * series last, and those that come and go are held to a {@link NameLimit}.
 */
final class TopRelations {
    /** For tables, and again for indexes. */
    static final int PLACES = 40;

    private static final double REPLACEMENT_FACTOR = 2;

    /** The same on each node of a cluster, which may have hundreds. */
    static final int PLACES_ON_A_NODE = 8;

    /** A relation this bad gets a name before the limit allows it, if it is no longer new, and if no other just has. */
    private static final double URGENT_BLOAT_SCORE = 4 << 20;

    private static final Duration MIN_URGENT_AGE = Duration.ofMinutes(10);
    private static final Duration BETWEEN_URGENT = Duration.ofHours(2);

    private record Ranked(Relation relation, double bloatScore) {}

    /** The name under which a relation has its place, and since when it has been called that. */
    private record Place(String name, Instant since) {}

    private final int places;
    private final NameLimit limit = new NameLimit();
    private Map<Relation, Place> named = Map.of();
    private Instant nextUrgent = Instant.EPOCH;

    TopRelations(int places) {
        this.places = places;
    }

    void choose(Collection<Relation> relations, Instant now) {
        Map<Boolean, List<Ranked>> byAllowed = relations.stream()
                .filter(Relation::hasSize)
                .map(relation -> new Ranked(
                        relation,
                        named.containsKey(relation)
                                ? REPLACEMENT_FACTOR * relation.bloatScore() + 1
                                : relation.bloatScore()))
                .collect(Collectors.partitioningBy(ranked ->
                        limit.allows(ranked.relation.name(), Duration.between(ranked.relation.calledSince, now))));
        admitUrgent(requireNonNull(byAllowed.get(false)), now);
        Map<Relation, Place> chosen = new HashMap<>();
        for (Relation.Kind kind : List.of(Relation.Kind.TABLE, Relation.Kind.INDEX)) {
            List<Ranked> allowed = requireNonNull(byAllowed.get(true)).stream()
                    .filter(ranked -> ranked.relation.kind == kind)
                    .toList();
            // However many come later, they leave half of the places to those that the run began with.
            Set<Relation> old = worst(allowed.stream().filter(ranked -> !ranked.relation.appeared), places / 2);
            Set<Relation> rest =
                    worst(allowed.stream().filter(ranked -> !old.contains(ranked.relation)), places - old.size());
            Sets.union(old, rest)
                    .forEach(relation -> chosen.put(relation, new Place(relation.name(), relation.calledSince)));
        }
        chosen.values().forEach(place -> limit.admit(place.name));
        named.forEach((relation, place) -> {
            // Those that the run began with are only so many, and may take turns freely.
            boolean lasting = !relation.appeared && !relation.gone && place.since.equals(relation.calledSince);
            if (!lasting && !place.equals(chosen.get(relation))) {
                limit.end(place.name, Duration.between(place.since, now));
            }
        });
        named = chosen;
    }

    private void admitUrgent(List<Ranked> waiting, Instant now) {
        if (now.isBefore(nextUrgent)) {
            return;
        }
        Stream<Ranked> urgent = waiting.stream()
                .filter(ranked -> ranked.bloatScore >= URGENT_BLOAT_SCORE
                        && !ranked.relation.calledSince.plus(MIN_URGENT_AGE).isAfter(now));
        for (Relation relation : worst(urgent, 1)) {
            limit.admit(relation.name());
            nextUrgent = now.plus(BETWEEN_URGENT);
        }
    }

    private static Set<Relation> worst(Stream<Ranked> candidates, int count) {
        return candidates.collect(Comparators.greatest(count, Comparator.comparingDouble(Ranked::bloatScore))).stream()
                .map(Ranked::relation)
                .collect(Collectors.toSet());
    }

    /** A TOAST table has series if its table has. */
    boolean has(Relation relation) {
        return named.containsKey(relation.kind == Relation.Kind.TOAST ? relation.table : relation);
    }
}
