package io.pgsoak.report;

import static java.util.Objects.requireNonNull;

import io.pgsoak.history.FrameSum;
import io.pgsoak.model.Metric;
import io.pgsoak.model.RelationNames;
import io.pgsoak.model.SeriesKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The part of a summary that tells bloat from growth. */
record SpaceReport(FrameSum totals) {
    Summary.Space space() {
        SeriesKey size = Metric.DATABASE_SIZE_BYTES.of();
        double watched = sum(Metric.RELATION_SIZE_BYTES);
        double measured = sum(Metric.RELATION_LIVE_BYTES) + sum(Metric.RELATION_BLOAT_BYTES);
        return new Summary.Space(
                totals.first(size),
                totals.last(size),
                totals.last(Metric.LIVE_GROWTH_BYTES.of()),
                totals.last(Metric.BLOAT_GROWTH_BYTES.of()),
                totals.last(Metric.LIVE_BYTES.of()),
                totals.last(Metric.BLOAT_BYTES.of()),
                watched == 0 ? null : measured / watched,
                growthByPart());
    }

    private Map<String, Long> growthByPart() {
        Map<String, Long> parts = new LinkedHashMap<>();
        for (RelationNames.Part part : RelationNames.Part.values()) {
            growth(Metric.DATABASE_PART_BYTES.of(part.label())).ifPresent(bytes -> parts.put(part.label(), bytes));
        }
        long known = parts.values().stream().mapToLong(Long::longValue).sum();
        growth(Metric.DATABASE_SIZE_BYTES.of())
                .filter(unused -> !parts.isEmpty())
                .ifPresent(bytes -> parts.put("other", bytes - known));
        return parts;
    }

    private Optional<Long> growth(SeriesKey gauge) {
        return totals.get(gauge).map(levels -> Math.round(levels.last() - levels.first()));
    }

    private double sum(Metric gauge) {
        return totals.latest(gauge).values().stream()
                .mapToDouble(Double::doubleValue)
                .sum();
    }

    /** Those of the last sample, largest first. */
    List<Summary.Relation> relations() {
        Map<SeriesKey, Double> live = totals.latest(Metric.RELATION_LIVE_BYTES);
        Map<SeriesKey, Double> bloat = totals.latest(Metric.RELATION_BLOAT_BYTES);
        Map<SeriesKey, Double> unexplained = totals.latest(Metric.RELATION_UNEXPLAINED_BYTES);
        Map<String, Map.Entry<SeriesKey, Double>> measured = new HashMap<>();
        totals.latest(Metric.BLOAT_MEASUREMENT_AGE_SECONDS)
                .entrySet()
                .forEach(age -> measured.put(age.getKey().subject(), age));
        List<Summary.Relation> relations = new ArrayList<>();
        totals.latest(Metric.RELATION_SIZE_BYTES).forEach((key, bytes) -> {
            String name = key.subject();
            String kind = key.labels().get(1);
            boolean table = kind.equals("table");
            Map.Entry<SeriesKey, Double> age = measured.get(name);
            relations.add(new Summary.Relation(
                    name,
                    kind,
                    bytes.longValue(),
                    requireNonNull(totals.first(key)),
                    whole(live.get(Metric.RELATION_LIVE_BYTES.of(name, kind))),
                    whole(bloat.get(Metric.RELATION_BLOAT_BYTES.of(name, kind))),
                    age == null ? null : age.getKey().labels().get(1),
                    age == null ? null : whole(age.getValue()),
                    table ? totals.last(Metric.LIVE_ROWS.of(name)) : null,
                    table ? totals.last(Metric.DEAD_ROWS.of(name)) : null,
                    table ? hotShare(name) : null,
                    table ? totals.total(Metric.AUTOVACUUMS, name) : null,
                    whole(unexplained.get(Metric.RELATION_UNEXPLAINED_BYTES.of(name, kind))),
                    totals.last(Metric.DEAD_ROWS.of(RelationNames.toastOf(name))),
                    totals.total(Metric.AUTOVACUUMS, RelationNames.toastOf(name))));
        });
        return relations.stream()
                .sorted(Comparator.comparingLong(Summary.Relation::bytes).reversed())
                .toList();
    }

    private @Nullable Double hotShare(String table) {
        Long updated = totals.total(Metric.ROWS_UPDATED, table);
        Long hot = totals.total(Metric.ROWS_HOT_UPDATED, table);
        return updated == null || hot == null || updated == 0 ? null : hot.doubleValue() / updated;
    }

    private static @Nullable Long whole(@Nullable Double value) {
        return value == null ? null : Math.round(value);
    }
}
