package io.pgsoak.report.compare;

import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.swagger.v3.oas.annotations.media.Schema;

/** What runs are compared by. The labels are in exports and on the command line, so they may never change. */
@Schema(name = "Measure")
public enum ComparedMeasure implements Labelled {
    THROUGHPUT("Throughput", Unit.TPS, Better.HIGHER),
    VARIATION("Variation", Unit.RATIO, Better.LOWER),
    P50("Latency p50", Unit.MS, Better.LOWER),
    P99("Latency p99", Unit.MS, Better.LOWER),
    BLOAT("Added bloat", Unit.BYTES, Better.LOWER),
    CPU("Server CPU a transaction", Unit.MICROSECONDS, Better.LOWER),
    WAL("WAL a transaction", Unit.BYTES, Better.LOWER),
    PER_DOLLAR("Transactions a dollar", Unit.PER_DOLLAR, Better.HIGHER);

    /** What a measure is counted in. */
    @Schema(name = "MeasureUnit")
    public enum Unit implements Labelled {
        TPS,
        RATIO,
        MS,
        BYTES,
        MICROSECONDS,
        PER_DOLLAR;

        /** A value as people read it. */
        public String words(double value) {
            return switch (this) {
                case TPS -> Format.number(value) + " tps";
                case RATIO -> Format.percent(value);
                case MS -> Format.millis(value);
                case BYTES -> Format.bytes(value);
                case MICROSECONDS -> Format.millis(value / 1000);
                case PER_DOLLAR -> Format.number(value);
            };
        }
    }

    /** Which way is up. */
    @Schema(name = "MeasureBetter")
    enum Better implements Labelled {
        HIGHER,
        LOWER
    }

    private final String title;
    private final Unit unit;
    private final Better better;

    ComparedMeasure(String title, Unit unit, Better better) {
        this.title = title;
        this.unit = unit;
        this.better = better;
    }

    /** Where a run keeps its estimate. Exports have the bloat at the end under the label. */
    public String key() {
        return this == BLOAT ? "added_bloat" : label();
    }

    String title() {
        return title;
    }

    Unit unit() {
        return unit;
    }

    Better better() {
        return better;
    }

    /** The title inside a sentence. */
    String noun() {
        return this == WAL ? title : Character.toLowerCase(title.charAt(0)) + title.substring(1);
    }

    /** A change as a loss, which is negative for a gain. */
    double loss(double change) {
        return better == Better.HIGHER ? -change : change;
    }
}
