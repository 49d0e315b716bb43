package io.pgsoak.sample.space;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import io.pgsoak.model.TableIndexes;
import io.pgsoak.postgres.Sql;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import io.pgsoak.sample.TrendInterval;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The indexes of the tables that have most updates which are not heap-only. */
public final class IndexSampler extends Sampler {
    private static final int MAX_TABLES = 20;

    private final RelationRegistry registry;

    public IndexSampler(TrendInterval every, RelationRegistry registry) {
        super("indexes", every);

        this.registry = registry;
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        Map<Long, Relation> indexes = new HashMap<>();
        synchronized (registry) {
            ToLongFunction<Relation> lost = table -> table.rise("updated") - table.rise("hot_updated");
            List<Relation> watched = registry.followed();
            List<Relation> tables = watched.stream()
                    .filter(table -> table.isTable() && lost.applyAsLong(table) > 0)
                    .collect(Comparators.greatest(MAX_TABLES, Comparator.comparingLong(lost)));
            watched.stream()
                    .filter(index -> !index.hasRows() && tables.contains(index.table))
                    .forEach(index -> indexes.put(index.oid, index));
        }
        Map<String, List<TableIndexes.Index>> byTable = new HashMap<>();
        if (!indexes.isEmpty()) {
            for (QueryRow row : connection.rows("index_columns", Map.of("oids", Sql.array(indexes.keySet())))) {
                Relation index = requireNonNull(indexes.get(row.whole("oid")));
                synchronized (registry) {
                    byTable.computeIfAbsent(index.table.name(), unused -> new ArrayList<>())
                            .add(new TableIndexes.Index(
                                    index.name(), row.texts("columns"), index.appeared && !index.table.appeared));
                }
            }
        }
        readings.fact(new TableIndexes(byTable));
    }
}
