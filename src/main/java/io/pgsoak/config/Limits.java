package io.pgsoak.config;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSortedMap;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Spelling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The user's own limits on a whole run. Each is null or empty where there is none.
 *
 * @param maxVariation the coefficient of variation of the single seconds
 * @param maxGrowthPerDay in bytes of the whole database
 * @param maxStall the longest time in which no transaction finishes
 * @param maxBloatGrowth in bytes, on top of what the run began with
 * @param minQuery for every sample, by the name in {@code sampling.queries}
 * @param maxQuery likewise
 */
public record Limits(
        @Allowed(min = "1ms", max = "1d") @Nullable Duration maxP99,
        @Allowed(min = "0.001", max = "100000000") @Nullable Double minTps,
        @Allowed(max = "300%") @Nullable Double maxVariation,
        @Allowed(max = "32768TB") @Nullable Long maxGrowthPerDay,
        @Allowed(max = LARGEST) @Nullable Long maxErrors,
        @Allowed(max = LARGEST) @Nullable Long maxDropped,
        @Allowed(min = "1ms", max = "1d") @Nullable Duration maxStall,
        @Allowed(max = "32768TB") @Nullable Long maxBloatGrowth,

        @JsonSetter(contentNulls = Nulls.SKIP) @Allowed(min = "1ms", max = "1d")
        Map<String, Duration> maxP99ByType,

        @JsonSetter(contentNulls = Nulls.SKIP) @Allowed(min = "-" + LARGEST, max = LARGEST)
        Map<String, Double> minQuery,

        @JsonSetter(contentNulls = Nulls.SKIP) @Allowed(min = "-" + LARGEST, max = LARGEST)
        Map<String, Double> maxQuery,

        @Nullable Boolean failFast) {
    private static final String LARGEST = "1000000000000000";

    /** The keys below which the user names types or queries. */
    private static final List<String> GROUPS = List.of("maxP99ByType", "minQuery", "maxQuery");

    public Limits {
        maxP99ByType = ImmutableSortedMap.copyOf(maxP99ByType);
        minQuery = ImmutableSortedMap.copyOf(minQuery);
        maxQuery = ImmutableSortedMap.copyOf(maxQuery);
        for (Map.Entry<String, Double> least : minQuery.entrySet()) {
            if (least.getValue() > maxQuery.getOrDefault(least.getKey(), Double.POSITIVE_INFINITY)) {
                throw new InvalidSetting(List.of("minQuery", least.getKey()), "no more than its limits.maxQuery");
            }
        }
    }

    /** Readies the keys for binding. Stored settings have null for a group that is empty, or do not have it. */
    static void addGroups(ObjectNode limits) {
        GROUPS.stream().filter(group -> !limits.hasNonNull(group)).forEach(limits::putObject);
    }

    /** The keys as they are shown and stored, where every limit that is not set is null. */
    static ObjectNode shown(ObjectNode limits) {
        ObjectNode shown = limits.deepCopy();
        GROUPS.stream().filter(group -> shown.path(group).isEmpty()).forEach(shown::putNull);
        return shown;
    }

    public boolean failsFast() {
        return requireNonNullElse(failFast, false);
    }

    /** The keys of those that are set and that only pgsoak's own clients can measure. */
    public List<String> onOwnLoad() {
        List<String> keys = new ArrayList<>();
        if (maxP99 != null) {
            keys.add("limits.maxP99");
        }
        if (!maxP99ByType.isEmpty()) {
            keys.add("limits.maxP99ByType");
        }
        if (maxErrors != null) {
            keys.add("limits.maxErrors");
        }
        if (maxDropped != null) {
            keys.add("limits.maxDropped");
        }
        if (maxStall != null) {
            keys.add("limits.maxStall");
        }
        return keys;
    }

    /** Refuses a limit on a type of transaction that is not among these. */
    public void requireTypes(Collection<String> types) {
        requireKnown("maxP99ByType", maxP99ByType.keySet(), types, "type of transaction in this workload");
    }

    /** Refuses a limit on a query that is not among these. */
    void requireQueries(Collection<String> queries) {
        requireKnown("minQuery", minQuery.keySet(), queries, "query in sampling.queries");
        requireKnown("maxQuery", maxQuery.keySet(), queries, "query in sampling.queries");
    }

    private static void requireKnown(String group, Collection<String> names, Collection<String> known, String what) {
        for (String name : names) {
            if (!known.contains(name)) {
                throw SoakException.badInput(
                        "limits." + group + " names " + Format.quote(name) + ", which is no " + what + ".",
                        known.isEmpty()
                                ? "Add it there, or remove the limit."
                                : "Did you mean " + Spelling.nearest(name, known) + "?");
            }
        }
    }
}
