package io.pgsoak.sample.space;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.sample.QueryRow;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The database's tables and indexes, shared by the sampler that counts them and the one that measures them. */
public final class RelationRegistry {
    /** Bytes of live data and of bloat, or their changes. */
    public record Split(long liveBytes, long bloatBytes) {
        static final Split NONE = new Split(0, 0);

        Split plus(Split other) {
            return new Split(liveBytes + other.liveBytes, bloatBytes + other.bloatBytes);
        }

        Split minus(Split other) {
            return new Split(liveBytes - other.liveBytes, bloatBytes - other.bloatBytes);
        }
    }

    /**
     * What a run had counted before it was resumed.
     *
     * @param unexplainedBytes by the name of the relation
     */
    public record Earlier(Split grown, Map<String, Long> unexplainedBytes) {
        public static final Earlier NONE = new Earlier(Split.NONE, Map.of());
    }

    private final Map<Long, Relation> relations = new HashMap<>();
    private final Map<String, Long> earlierUnexplained;
    /** Those whose split may have changed since it was last counted. */
    private final Set<Relation> uncounted = new LinkedHashSet<>();

    /** Null while it is out of date. A pass over a large catalog in each turn would cost more than the queries do. */
    private @Nullable List<Relation> followed;

    private boolean measuredAny;
    private Split grown;
    private @Nullable Instant updatedAt;

    /** Whether the last list of tables was whole, so that one which was not in it is new. */
    private boolean sawAll;

    public RelationRegistry(Earlier earlier) {
        grown = earlier.grown();
        earlierUnexplained = new HashMap<>(earlier.unexplainedBytes());
    }

    /** The relations. The caller must hold this object's monitor for as long as it uses them. */
    Collection<Relation> relations() {
        return relations.values();
    }

    /** Those of the tables that are read in each turn, on the same terms. */
    List<Relation> followed() {
        if (followed == null) {
            followed = relations.values().stream()
                    .filter(relation -> relation.table.followed)
                    .toList();
        }
        return followed;
    }

    /** Follows the tables of these relations, and no others. */
    void follow(Stream<Relation> named) {
        followed().forEach(relation -> relation.table.followed = false);
        named.forEach(relation -> relation.table.followed = true);
        followed = null;
    }

    /** Those that are watched, on the same terms. */
    List<Relation> watched() {
        return relations.values().stream()
                .filter(relation -> relation.table.watched)
                .toList();
    }

    /**
     * Takes in the catalog as it is now. A TOAST table comes after its table.
     *
     * @param survey whether all tables were asked for, or only those that are followed
     */
    synchronized void update(List<QueryRow> tables, List<QueryRow> indexes, boolean survey, boolean all, Instant now) {
        Set<Long> present = new HashSet<>();
        for (QueryRow row : tables) {
            boolean toast = row.whole("oid") != row.whole("table");
            present.add(update(row, toast ? Relation.Kind.TOAST : Relation.Kind.TABLE, now));
        }
        for (QueryRow row : indexes) {
            if (present.contains(row.whole("table"))) {
                present.add(update(row, Relation.Kind.INDEX, now));
            }
        }
        for (Relation relation : survey ? List.copyOf(relations.values()) : followed()) {
            if (!present.contains(relation.oid)) {
                grown = grown.minus(requireNonNullElse(relation.counted, Split.NONE));
                relation.gone = true;
                relations.remove(relation.oid);
                uncounted.remove(relation);
                followed = null;
            }
        }
        updatedAt = now;
        sawAll = all;
    }

    /** Takes the sizes of some relations. One without a size is locked. */
    synchronized void resize(List<QueryRow> sizes, Instant now) {
        for (QueryRow size : sizes) {
            Relation relation = relations.get(size.whole("oid"));
            if (relation != null) {
                relation.locked = size.number("bytes") == null;
                if (!relation.locked) {
                    relation.resize(size, now);
                    uncounted.add(relation);
                }
            }
        }
    }

    /** Takes the measurements of a table and its indexes, by OID. */
    synchronized void measured(Relation table, Map<Long, CompactSize> measurements, Instant at) {
        measurements.forEach((oid, measurement) -> {
            Relation relation = relations.get(oid);
            if (relation != null) {
                relation.measurement = measurement;
                relation.measuredAt = at;
                table.rows = measurement.rows();
                uncounted.add(relation);
            }
        });
    }

    /**
     * Brings the growth up to date and returns it; empty while nothing has been measured. A relation's growth counts
     * from when it was first measured, so that measuring one is not taken for its having grown.
     */
    synchronized Optional<Split> grown() {
        for (Relation relation : uncounted) {
            Split now = relation.split().orElse(null);
            if (now != null) {
                grown = grown.plus(now.minus(requireNonNullElse(relation.counted, now)));
                relation.counted = now;
                measuredAny = true;
            }
        }
        uncounted.clear();
        return measuredAny ? Optional.of(grown) : Optional.empty();
    }

    private long update(QueryRow row, Relation.Kind kind, Instant now) {
        Relation known = relations.get(row.whole("oid"));
        if (known != null) {
            known.update(row, now);
            uncounted.add(known);
            return known.oid;
        }
        Relation created = new Relation(
                row,
                kind,
                kind == Relation.Kind.TABLE ? null : relations.get(row.whole("table")),
                requireNonNullElse(earlierUnexplained.remove(row.text("name")), 0L),
                updatedAt != null,
                now);
        created.createdSinceSample = sawAll;
        // One that appears during the run has grown from nothing.
        created.counted = updatedAt == null ? null : Split.NONE;
        created.firstBytes = updatedAt == null ? -1 : 0;
        created.table.triedAt = null;
        relations.put(created.oid, created);
        followed = null;
        return created.oid;
    }
}
