package io.pgsoak.render.export;

import io.pgsoak.history.Archive;
import io.pgsoak.history.Frame;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Run;
import io.pgsoak.render.Json;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.report.compare.Contender;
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

    public Result write(Archive archive, Path directory) throws IOException {
        try (Folder folder = new Folder(directory)) {
            Summary summary = Summarizer.summarize(archive);
            folder.write("summary.json", Json.write(summary));
            folder.write("manifest.json", Json.write(Json.read(Summarizer.manifest(archive))));
            Book book = new Book(folder, summary.id(), formats, checkpoint);
            SummaryTables.write(summary, book);
            new EventTables(book).write(archive, EventTables.PAGE);
            SeriesTables series = new SeriesTables(book, summary.startedAt());
            HistogramLogs logs = new HistogramLogs(folder, summary.startedAt());
            step.scan(archive, (frame, seconds) -> {
                Latency together = allTypes(frame);
                series.add(frame, seconds, together);
                logs.add(frame, seconds, together);
            });
            book.finish();
            folder.write(
                    Index.FILE,
                    Json.write(new Index(
                            Index.FORMAT, Index.VERSION, step.seconds(), folder.names(), Contender.of(archive))));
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
