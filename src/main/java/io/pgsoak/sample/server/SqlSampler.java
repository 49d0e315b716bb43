package io.pgsoak.sample.server;

import io.pgsoak.model.Metric;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Reads the metrics that name one SQL file. Each is the column of its own name, and a null is left out.
 *
 * <ul>
 *   <li>A metric's labels are the columns of their names, so that each row may be another series.
 *   <li>A counter is compared with its last reading only while the column {@code epoch}, if there is one, stays the same.
 *   <li>Text in the column {@code unavailable} says what cannot be measured, and {@code remedy} how to get it.
 * </ul>
 */
final class SqlSampler extends Sampler {
    private final List<Metric> metrics;

    SqlSampler(String name, List<Metric> metrics) {
        super(name);
        this.metrics = metrics;
    }

    /** One for each file that a metric names. */
    static List<Sampler> all(Predicate<String> wanted) {
        return Arrays.stream(Metric.values())
                .filter(metric -> !metric.query().isEmpty() && wanted.test(metric.query()))
                .collect(Collectors.groupingBy(Metric::query, TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .<Sampler>map(query -> new SqlSampler(query.getKey(), query.getValue()))
                .toList();
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        for (QueryRow row : connection.rows(name())) {
            for (Metric metric : metrics) {
                readings.add(
                        metric.of(metric.labelNames().stream().map(row::text).toArray(String[]::new)),
                        row.number(metric.label()),
                        row.has("epoch") ? row.whole("epoch") : 0);
            }
            if (row.has("unavailable") && !row.text("unavailable").isEmpty()) {
                readings.unavailable(row.text("unavailable"), row.text("remedy"));
            }
        }
    }
}
