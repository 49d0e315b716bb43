package io.pgsoak.experiment;

import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.report.text.Cells;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What is shown of a load before a cure and with it. The runs may differ in length, so nothing here is a total. */
@SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
enum TuningFigure implements Labelled {
    PROJECTED_BYTES("Database on day 30", Format::bytes, trial -> (double) trial.projection.bytes()),
    VACUUM_LOAD(
            "Share of autovacuum's capacity",
            Format::percent,
            trial -> trial.projection.vacuumLoad() == null
                    ? null
                    : Double.valueOf(trial.projection.vacuumLoad().now())),
    BLOAT_BYTES(
            "Bloat a transaction",
            Format::bytes,
            trial -> trial.summary.perTransaction().bloatBytes()),
    TPS(
            "Transactions a second",
            Format::number,
            trial -> trial.summary.throughput().tps()),
    P50_MILLIS(
            "Latency p50",
            Format::millis,
            trial -> trial.summary.latencyMillis().p50()),
    P99_MILLIS(
            "Latency p99",
            Format::millis,
            trial -> trial.summary.latencyMillis().p99()),
    WAL_BYTES(
            "WAL a transaction",
            Format::bytes,
            trial -> trial.summary.perTransaction().walBytes()),
    BUFFERS(
            "Buffers a transaction",
            Format::number,
            trial -> trial.summary.perTransaction().buffers()),
    BUFFER_READS(
            "Of them read in",
            Format::number,
            trial -> trial.summary.perTransaction().bufferReads()),
    DISK_WRITE_BYTES(
            "The host's disk writes a transaction",
            Format::bytes,
            trial -> trial.summary.perTransaction().diskWriteBytes()),
    SERVER_CPU_MICROS(
            "Server CPU a transaction",
            micros -> Format.millis(micros / 1000),
            trial -> trial.summary.perTransaction().serverCpuMicros());

    final String title;
    private final DoubleFunction<String> words;
    private final Function<TuningTrial, @Nullable Double> reading;

    TuningFigure(String title, DoubleFunction<String> words, Function<TuningTrial, @Nullable Double> reading) {
        this.title = title;
        this.words = words;
        this.reading = reading;
    }

    @Nullable
    Double of(TuningTrial trial) {
        return reading.apply(trial);
    }

    String words(@Nullable Double value) {
        return value == null ? Cells.UNKNOWN : words.apply(value);
    }
}
