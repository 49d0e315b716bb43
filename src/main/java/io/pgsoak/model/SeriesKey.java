package io.pgsoak.model;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The name of one series: a metric and a value for each of its labels. Keys are looked up all the time, so it keeps its hash. */
public final class SeriesKey implements Comparable<SeriesKey> {
    private final Metric metric;
    private final List<String> labels;
    private final int hash;

    public SeriesKey(Metric metric, List<String> labels) {
        checkArgument(labels.size() == metric.labelNames().size(), "%s takes labels %s", metric, metric.labelNames());
        this.metric = metric;
        this.labels = List.copyOf(labels);
        int sum = metric.name().hashCode();
        for (int i = 0; i < labels.size(); i++) {
            sum = 31 * sum + labels.get(i).hashCode();
        }
        hash = sum;
    }

    public Metric metric() {
        return metric;
    }

    public List<String> labels() {
        return labels;
    }

    /** The first label, which says what the series is about: a relation, a transaction type. */
    public String subject() {
        return labels.get(0);
    }

    /** The same series about something else. */
    public SeriesKey about(String subject) {
        List<String> others = new ArrayList<>(labels);
        others.set(0, subject);
        return new SeriesKey(metric, others);
    }

    public Map<String, String> namedLabels() {
        Map<String, String> named = new LinkedHashMap<>();
        for (int i = 0; i < labels.size(); i++) {
            named.put(metric.labelNames().get(i), labels.get(i));
        }
        return named;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SeriesKey key && hash == key.hash && compareTo(key) == 0;
    }

    @Override
    public int hashCode() {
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

    @Override
    public String toString() {
        return metric.label() + (labels.isEmpty() ? "" : labels.toString());
    }
}
