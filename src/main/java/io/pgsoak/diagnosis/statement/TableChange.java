package io.pgsoak.diagnosis.statement;

import io.pgsoak.history.AggregateInterval;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.StatementUsage.Measure;
import io.pgsoak.model.Statements;

/** One of a statement's tables, early and late. What others do to it counts too, so only its changes say anything. */
record TableChange(Statements.Table table, String statement, AggregateInterval before, AggregateInterval after) {
    String name() {
        return table.name();
    }

    /** Whether it was sampled early on. */
    boolean hasBefore() {
        return before.has(rows("live")) && before.mean(Measure.CALLS.of(statement)) > 0;
    }

    /** Takes {@code live}, {@code dead} or {@code inserted}. */
    SeriesKey rows(String state) {
        return Metric.TABLE_ROWS.of(name(), state);
    }

    /** Takes {@code seq_scan}, {@code index_scan} or {@code entries}. */
    SeriesKey read(String by) {
        return Metric.TABLE_ROWS_READ.of(name(), by);
    }

    SeriesKey seqScans() {
        return Metric.TABLE_SEQ_SCANS.of(name());
    }

    double rise(SeriesKey gauge) {
        return after.mean(gauge) - before.mean(gauge);
    }

    /** Such as {@code from 10 to 2,000}. */
    String change(SeriesKey gauge) {
        return "from " + Format.number(Math.rint(before.mean(gauge))) + " to "
                + Format.number(Math.rint(after.mean(gauge)));
    }

    double perCall(AggregateInterval interval, SeriesKey counter) {
        return interval.mean(counter) / interval.mean(Measure.CALLS.of(statement));
    }

    double risePerCall(SeriesKey counter) {
        return perCall(after, counter) - perCall(before, counter);
    }

    /** The rows and index entries that are read for each call. */
    double reads(AggregateInterval interval) {
        return perCall(interval, read("seq_scan")) + perCall(interval, read("entries"));
    }

    double moreReads() {
        return reads(after) - reads(before);
    }

    double growth() {
        return after.mean(rows("live")) / Math.max(1, before.mean(rows("live")));
    }
}
