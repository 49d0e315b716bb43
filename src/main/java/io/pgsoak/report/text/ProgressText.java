package io.pgsoak.report.text;

import io.pgsoak.diagnosis.RunStatus;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.FrameSum;
import io.pgsoak.model.Format;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.report.Percentiles;
import java.time.Duration;
import java.util.stream.Collectors;

/** The one line that shows how work is going. */
public final class ProgressText {
    private static final int BAR_WIDTH = 30;

    private ProgressText() {}

    public static String of(RunStatus status) {
        Duration left = status.left();
        FrameSum lately = status.lately();
        double tps = lately.get(Metric.THROUGHPUT_TPS.of()).map(Bucket::mean).orElse(0.0);
        Latency latency = lately.latency(Metric.TRANSACTION_LATENCY_SECONDS);
        String alerts = status.firing().stream()
                .map(alert -> alert.name().label())
                .distinct()
                .collect(Collectors.joining(", "));
        return Format.duration(status.elapsed()) + " elapsed"
                + (left == null ? "" : ", " + Format.duration(left) + " left")
                + " | " + (status.paused() ? "paused" : Format.number(tps) + " tps")
                + (status.paused() || latency.count() == 0
                        ? ""
                        : " | p99 " + Cells.millis(Percentiles.of(latency).p99()))
                + " | "
                + (status.databaseBytes().isPresent()
                        ? Format.bytes(status.databaseBytes().getAsDouble())
                        : Cells.UNKNOWN)
                + (status.bloatBytes().isPresent()
                        ? ", " + Format.bytes(status.bloatBytes().getAsDouble()) + " bloat"
                        : "")
                + (status.errors() == 0 ? "" : " | " + Format.count(status.errors(), "error"))
                + " | " + (alerts.isEmpty() ? "no alerts" : alerts);
    }

    public static String bar(String stage, double done) {
        int filled = (int) (done * BAR_WIDTH);
        return "[" + "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled) + "] " + stage + ": " + Math.round(done * 100)
                + "%";
    }
}
