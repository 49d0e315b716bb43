package io.pgsoak.report.export;

import io.pgsoak.history.Frame;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Run;
import io.pgsoak.report.Json;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.report.compare.ComparedRun;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.HdrHistogram.Histogram;

/**
 * Writes all that is recorded of a run into a directory, a frame at a time.
 *
 * @param checkpoint called before each row; it may throw to end the export, which then leaves nothing behind
 */
public record Exporter(RowLength step, Set<TableFormat> formats, Runnable checkpoint) {
    /** What was written. */
    public record Result(String run, Run.State state, String directory, List<String> files, long bytes) {}

    public Result write(RunHistory history, Path directory) throws IOException {
        try (ExportDirectory folder = new ExportDirectory(directory)) {
            Summary summary = Summarizer.summarize(history);
            folder.write("summary.json", Json.write(summary));
            folder.write("manifest.json", Json.write(Json.read(Summarizer.manifest(history))));
            ExportTables exportTables = new ExportTables(folder, summary.id(), formats, checkpoint);
            SummaryTables.write(summary, exportTables);
            new EventTables(exportTables).write(history, EventTables.PAGE);
            ExportTables.Rows facts = exportTables.table("facts", "time", "kind", "subject", "value");
            history.factChanges().forEach(fact -> facts.add(fact.since(), fact.kind(), fact.subject(), fact.value()));
            SeriesTables series = new SeriesTables(exportTables, summary.startedAt());
            HistogramLogs logs = new HistogramLogs(folder, summary.startedAt());
            step.scan(history, (frame, seconds) -> {
                Latency together = allTypes(frame);
                series.add(frame, seconds, together);
                logs.add(frame, seconds, together);
            });
            exportTables.finish();
            folder.write(
                    ExportIndex.FILE,
                    Json.write(new ExportIndex(
                            ExportIndex.FORMAT,
                            ExportIndex.VERSION,
                            step.seconds(),
                            folder.names(),
                            ComparedRun.of(history))));
            return new Result(summary.id(), summary.state(), directory.toString(), folder.names(), folder.publish());
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private static Latency allTypes(Frame frame) {
        if (frame.latencies().isEmpty()) {
            return Latency.NONE;
        }
        Histogram micros = new Histogram(Latency.SIGNIFICANT_DIGITS);
        frame.latencies().forEach((key, latency) -> {
            if (key.metric() == Metric.TRANSACTION_LATENCY_SECONDS) {
                latency.addTo(micros);
            }
        });
        return Latency.ofMicros(micros);
    }
}
