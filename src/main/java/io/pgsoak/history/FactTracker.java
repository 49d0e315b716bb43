package io.pgsoak.history;

import com.google.common.base.Joiner;
import com.google.common.collect.Sets;
import io.pgsoak.model.Fact;
import io.pgsoak.model.FactChange;
import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.WatchedTables;
import io.pgsoak.model.XminHolders;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns the facts that samplers report into the changes that are stored. */
public final class FactTracker {
    /** Under load some session always holds the horizon for a moment. */
    private static final Duration MIN_HELD = Duration.ofSeconds(10);

    private final Map<FactChange.Kind, Map<String, String>> stored = new EnumMap<>(FactChange.Kind.class);

    /** Takes the changes of the past, oldest first. */
    public void recall(FactChange change) {
        of(change.kind()).compute(change.subject(), (subject, before) -> change.value());
    }

    /** The values of one kind, by subject. */
    public Map<String, String> of(FactChange.Kind kind) {
        return stored.computeIfAbsent(kind, unused -> new HashMap<>());
    }

    public List<FactChange> changes(Fact fact, Instant at) {
        Map<String, String> now = new HashMap<>();
        if (fact instanceof ServerSettings settings) {
            return changes(FactChange.Kind.SETTING, settings.shown(), at);
        }
        if (fact instanceof WatchedTables tables) {
            Map<String, String> indexes = new HashMap<>();
            Map<String, String> partitions = new HashMap<>();
            tables.named().forEach((name, table) -> {
                table.indexes().forEach((index, method) -> indexes.put(index, method + " " + name));
                if (!table.partitionOf().isEmpty() && table.toastName().isEmpty()) {
                    partitions.put(name, table.partitionOf());
                }
                if (!table.options().isEmpty()) {
                    now.put(name, Joiner.on(", ").withKeyValueSeparator('=').join(new TreeMap<>(table.options())));
                }
            });
            return Stream.of(
                            changes(FactChange.Kind.TABLE_OPTIONS, now, at),
                            changes(FactChange.Kind.INDEX, indexes, at),
                            changes(FactChange.Kind.PARTITION, partitions, at))
                    .flatMap(List::stream)
                    .toList();
        }
        if (fact instanceof XminHolders holders) {
            holders.oldest().stream()
                    .filter(holder -> holder.held().compareTo(MIN_HELD) >= 0)
                    .forEach(holder ->
                            now.put(holder.kind().label() + " " + holder.scope().label(), holder.who()));
            return changes(FactChange.Kind.XMIN_HOLDER, now, at);
        }
        return List.of();
    }

    private List<FactChange> changes(FactChange.Kind kind, Map<String, String> now, Instant at) {
        Map<String, String> before = of(kind);
        List<FactChange> changes = before.equals(now)
                ? List.of()
                : Sets.union(before.keySet(), now.keySet()).stream()
                        .filter(subject -> !Objects.equals(before.get(subject), now.get(subject)))
                        .sorted()
                        .map(subject -> new FactChange(kind, subject, at, now.get(subject)))
                        .toList();
        changes.forEach(this::recall);
        return changes;
    }
}
