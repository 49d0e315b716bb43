package io.pgsoak.report.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgsoak.history.Frame;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;
import org.jspecify.annotations.Nullable;

/** HdrHistogram interval logs, in microseconds. No log holds a transaction twice, so each can be summed as it is. */
final class HistogramLogs {
    private static final double MICROS_A_MILLI = 1000;

    private final ExportDirectory folder;
    private final Instant startedAt;
    private final Map<String, OutputStream> files = new HashMap<>();
    private final Histogram micros = new Histogram(Latency.SIGNIFICANT_DIGITS);

    /** The library prints, and printing swallows errors, so its lines go through here on their way to a file. */
    private final ByteArrayOutputStream lines = new ByteArrayOutputStream();

    private final HistogramLogWriter writer = new HistogramLogWriter(new PrintStream(lines, true, UTF_8));

    HistogramLogs(ExportDirectory folder, Instant startedAt) {
        this.folder = folder;
        this.startedAt = startedAt;
    }

    /** Takes the latency of all the frame's types of transaction too. */
    void add(Frame frame, long seconds, Latency together) {
        // The first minute or hour begins before the run, and a reader takes no time before the log's start.
        double from = (double) Duration.between(startedAt, frame.start()).toMillis() / 1000;
        Span span = new Span(Math.max(0, from), from + (double) seconds);
        write("latency", null, span, together);
        new TreeMap<>(frame.latencies()).forEach((key, latency) -> {
            if (key.metric() == Metric.TRANSACTION_LATENCY_SECONDS) {
                write("latency_by_type", key.subject().replaceAll("[^\\w.-]", "_"), span, latency);
            } else {
                String name = key.metric().label().replaceAll("^transaction_|(_latency)?_seconds$", "");
                write(name, null, span, latency);
            }
        });
    }

    private record Span(double fromSeconds, double toSeconds) {}

    private void write(String name, @Nullable String tag, Span span, Latency latency) {
        if (latency.count() == 0) {
            return;
        }
        try {
            OutputStream file = files.get(name);
            if (file == null) {
                file = folder.create("histograms/" + name + ".hlog");
                files.put(name, file);
                writer.outputLogFormatVersion();
                writer.outputComment("Values are microseconds, and Interval_Max is milliseconds.");
                writer.outputStartTime(startedAt.toEpochMilli());
                writer.outputBaseTime(startedAt.toEpochMilli());
                writer.outputLegend();
            }
            micros.reset();
            latency.addTo(micros);
            micros.setTag(tag);
            writer.outputIntervalHistogram(span.fromSeconds, span.toSeconds, micros, MICROS_A_MILLI);
            lines.writeTo(file);
            lines.reset();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
