package io.pgsoak.model;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The name of one series: a metric and a value for each of its labels. */
public record SeriesKey(Metric metric, List<String> labels) implements Comparable<SeriesKey> {
    public SeriesKey {
        labels = List.copyOf(labels);
        checkArgument(labels.size() == metric.labelNames().size(), "%s takes labels %s", metric, metric.labelNames());
    }

    /** The first label, which says what the series is about: a relation, a transaction type. */
    public String subject() {
        return labels.get(0);
    }

    public Map<String, String> namedLabels() {
        Map<String, String> named = new LinkedHashMap<>();
        for (int i = 0; i < labels.size(); i++) {
            named.put(metric.labelNames().get(i), labels.get(i));
        }
        return named;
    }

    /** Keys are looked up all the time, and comparing two lists takes iterators. */
    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof SeriesKey key) || metric != key.metric) {
            return false;
        }
        for (int i = 0; i < labels.size(); i++) {
            if (!labels.get(i).equals(key.labels.get(i))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        int hash = metric.name().hashCode();
        for (int i = 0; i < labels.size(); i++) {
            hash = 31 * hash + labels.get(i).hashCode();
        }
        return hash;
    }

    @Override
    public int compareTo(SeriesKey other) {
        int order = metric.compareTo(other.metric);
        for (int i = 0; order == 0 && i < labels.size(); i++) {
            order = labels.get(i).compareTo(other.labels.get(i));
        }
        return order;
    }
}
