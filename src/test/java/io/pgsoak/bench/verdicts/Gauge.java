package io.pgsoak.bench.verdicts;

import java.util.List;
import java.util.Locale;

/** A query for two numbers, which the benchmark puts to the server at even intervals of the load. */
record Gauge(String sql) {
    private static final int INTERVALS = 20;

    /** The two numbers at a second of the load. */
    record Reading(int at, double first, double second) {}

    /** A gauge's readings in order of time. There are none of an outage. What too few readings give is NaN. */
    record Series(List<Reading> readings) {
        Series between(double from, double to) {
            return new Series(readings.stream()
                    .filter(reading -> reading.at() >= from && reading.at() <= to)
                    .toList());
        }

        Series firstInterval() {
            return new Series(readings.stream().limit(2).toList());
        }

        Reading start() {
            return readings.isEmpty() ? new Reading(0, Double.NaN, Double.NaN) : readings.get(0);
        }

        Reading end() {
            return readings.isEmpty() ? start() : readings.get(readings.size() - 1);
        }

        /** How far the first number rose. */
        double rise() {
            return end().first() - start().first();
        }

        double risePerSecond() {
            return rise() / (end().at() - start().at());
        }

        /** The rise of the first number over that of the second, such as rows for each scan. */
        double ratio() {
            return rise() / (end().second() - start().second());
        }

        double meanOfSecond() {
            return readings.stream().mapToDouble(Reading::second).average().orElse(Double.NaN);
        }
    }

    static Gauge addTo(Load load, String sql, Object... arguments) {
        Gauge gauge =
                new Gauge(String.format(Locale.ROOT, sql, arguments).strip().replaceAll("\\s+", " "));
        for (int i = 0; i <= INTERVALS; i++) {
            load.actions.add(new Action(Action.Kind.READING, 1 + (load.seconds - 3) * i / INTERVALS, 0, gauge.sql));
        }
        return gauge;
    }
}
