package io.pgsoak.capture.data;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import io.pgsoak.capture.source.Observation;
import io.pgsoak.capture.source.SourceTable;
import io.pgsoak.capture.source.TableProfile;
import io.pgsoak.capture.sql.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** All of the twin's tables, and how they refer to each other. */
public final class TwinTables {
    private static final int MAX_LABEL = 40;

    private final Map<Long, TwinTable> byOid = new LinkedHashMap<>();
    private final ListMultimap<String, Map.Entry<SourceTable, TwinTable>> byName = ArrayListMultimap.create();
    private final List<TwinTable> all = new ArrayList<>();
    private final ListMultimap<TwinTable, Reference> incoming = ArrayListMultimap.create();
    private final Map<TwinTable, RowValues> values = new HashMap<>();

    /** A foreign key. */
    public record Reference(TwinTable child, SourceTable.ForeignKey key, TwinTable parent) {
        public boolean isRequired() {
            return key.columns().stream()
                    .allMatch(column -> child.column(column).source().required());
        }
    }

    public TwinTables(Observation seen, Map<Long, TableProfile> profiles, double scale) {
        ListMultimap<Long, SourceTable> partitions =
                Multimaps.index(seen.catalog().tables(), SourceTable::parent);
        Multiset<String> labels = HashMultiset.create();
        for (SourceTable root : partitions.get(0L)) {
            List<List<SourceTable>> paths = new ArrayList<>(List.of(List.of(root)));
            List<TwinLeaf> leaves = new ArrayList<>();
            for (int i = 0; i < paths.size(); i++) {
                List<SourceTable> path = paths.get(i);
                SourceTable table = path.get(path.size() - 1);
                partitions
                        .get(table.oid())
                        .forEach(part -> paths.add(
                                Stream.concat(path.stream(), Stream.of(part)).toList()));
                if (!table.isPartitioned()) {
                    leaves.add(TwinLeaf.of(path, requireNonNull(profiles.get(table.oid())), seen));
                }
            }
            String label = Ascii.truncate(
                    Ascii.toLowerCase(root.relname())
                            .replaceAll("[^a-z0-9]+", "_")
                            .replaceAll("^_|_$", ""),
                    MAX_LABEL,
                    "");
            int nth = labels.add(label, 1);
            TwinTable twin = new TwinTable(
                    root, leaves, nth == 0 && !label.isEmpty() ? label : label + "__" + (nth + 1), seen, scale);
            all.add(twin);
            for (List<SourceTable> path : paths) {
                SourceTable table = path.get(path.size() - 1);
                byOid.put(table.oid(), twin);
                byName.put(table.relname(), Map.entry(table, twin));
            }
        }
        all.forEach(table -> references(table).forEach(reference -> incoming.put(reference.parent, reference)));
    }

    public List<TwinTable> all() {
        return all;
    }

    /** Those that begin with rows. */
    public List<TwinTable> filled() {
        return all.stream().filter(table -> table.rows() > 0).toList();
    }

    /** Those that the source wrote to. */
    public List<TwinTable> written() {
        return all.stream().filter(table -> table.writes().rows() > 0).toList();
    }

    /** The table or the partition that a statement may mean: of several, the one that was written most. */
    public Optional<Map.Entry<SourceTable, TwinTable>> find(TableName name) {
        return byName.get(name.name()).stream()
                .filter(found ->
                        name.schema().isEmpty() || found.getKey().schema().equals(name.schema()))
                .max(Comparator.comparingLong((Map.Entry<SourceTable, TwinTable> found) ->
                                found.getValue().writes().rows())
                        .thenComparing(found -> found.getKey().schema().equals("public")));
    }

    public List<Reference> references(TwinTable child) {
        return child.foreignKeys().stream()
                .filter(key -> byOid.containsKey(key.parent()))
                .map(key -> new Reference(child, key, requireNonNull(byOid.get(key.parent()))))
                .toList();
    }

    public List<Reference> referencesTo(TwinTable parent) {
        return incoming.get(parent);
    }

    /** Makes the numbers of rows, which were estimated one by one, fit the keys. No value may be asked for before. */
    public void settleRows() {
        for (int pass = 0; pass < 5; pass++) {
            for (TwinTable table : all) {
                List<Reference> references = references(table);
                references.stream()
                        .filter(reference ->
                                table.rows() > 0 && (reference.isRequired() || reference.parent.gainsRows()))
                        .forEach(reference -> reference.parent.limitRows(1, Double.MAX_VALUE));
                table.indexes().stream()
                        .filter(index -> index.isUnique()
                                && !index.partial()
                                && index.expressions().isEmpty())
                        .forEach(index -> {
                            List<Reference> inside = references.stream()
                                    .filter(reference -> index.columns().containsAll(reference.key.columns()))
                                    .toList();
                            if (index.columns().stream()
                                    .allMatch(column ->
                                            table.column(column).source().required()
                                                    && inside.stream()
                                                            .anyMatch(reference -> reference
                                                                    .key
                                                                    .columns()
                                                                    .contains(column)))) {
                                table.limitRows(
                                        0,
                                        inside.stream()
                                                .mapToDouble(reference -> Math.max(1, reference.parent.rows()))
                                                .reduce(1, (one, other) -> one * other));
                            }
                        });
            }
        }
    }

    public RowValues valuesOf(TwinTable table) {
        return values.computeIfAbsent(table, unused -> new RowValues(table, this));
    }
}
