package io.pgsoak.sample.space;

import java.util.Collection;
import java.util.Comparator;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Chooses the relations that have series of their own. One keeps its place until another is twice as bad, so that
 * series last.
 */
final class Spotlight {
    /** For tables, and again for indexes. */
    static final int PLACES = 40;

    private static final double INCUMBENCY = 2;

    /** The same on each node of a cluster, which may have hundreds. */
    static final int PLACES_ON_A_NODE = 8;

    private final int places;
    private Set<Relation> named = Set.of();

    Spotlight(int places) {
        this.places = places;
    }

    void choose(Collection<Relation> relations) {
        record Ranked(Relation relation, double badness) {}
        named = Stream.of(Relation.Kind.TABLE, Relation.Kind.INDEX)
                .flatMap(kind -> relations.stream()
                        .filter(relation -> relation.kind == kind)
                        .map(relation -> new Ranked(
                                relation,
                                named.contains(relation) ? INCUMBENCY * relation.badness() + 1 : relation.badness()))
                        .collect(com.google.common.collect.Comparators.greatest(
                                places, Comparator.comparingDouble(Ranked::badness)))
                        .stream())
                .map(Ranked::relation)
                .collect(Collectors.toSet());
    }

    /** A TOAST table has series if its table has. */
    boolean has(Relation relation) {
        return named.contains(relation.kind == Relation.Kind.TOAST ? relation.table : relation);
    }
}
