package io.pgsoak.report.analyze;

import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.analyze.input.FileSeries;
import io.pgsoak.report.analyze.input.LineReader;
import io.pgsoak.report.analyze.input.MemoryBudget;
import io.pgsoak.report.analyze.input.SeriesMerger;
import io.pgsoak.report.analyze.input.ThroughputSeries;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Reads files, each in the format that its content shows, and puts them together as one recording. */
public final class ResultFileReader {
    private static final int HEAD_LINES = 2000;
    private static final int MAX_LINES_SEARCHED = 100_000;
    private static final String ONE_RUN =
            "Several files are summed as the threads of one run. Analyze different runs one at a time.";

    private record File(String name, ResultFormat format, List<ThroughputSeries> tracks) {}

    private final List<ResultFormat> formats;
    private final FormatHints hints;
    private final Consumer<String> notes;
    private final MemoryBudget budget = new MemoryBudget();
    private final List<File> files = new ArrayList<>();

    /** Takes where remarks go, on lines that are left out and on what is assumed. */
    public ResultFileReader(FormatHints hints, Consumer<String> notes) {
        this.formats = ResultFormat.all(hints);
        this.hints = hints;
        this.notes = notes;
    }

    /** Reads a file to its end, and leaves it open. */
    public void read(String name, InputStream in) {
        LineReader lines = new LineReader(name, in, notes);
        boolean blank = true;
        while (lines.number() < MAX_LINES_SEARCHED) {
            List<String> head = lines.peek(HEAD_LINES);
            if (head.isEmpty()) {
                break;
            }
            blank &= head.stream().allMatch(String::isBlank);
            for (ResultFormat format : formats) {
                Optional<ResultFormat.Reader> reader = format.isLastResort() && lines.number() > 0
                        ? Optional.empty()
                        : format.recogniser().apply(head);
                if (reader.isPresent()) {
                    read(lines, format, reader.get());
                    return;
                }
            }
            lines.skip(head.size());
        }
        throw unrecognised(name, blank, lines.number());
    }

    /** The files read so far, as the parts of one run, or of each of several. */
    public Recording recording() {
        Recording recording = combine();
        if (budget.isServiceExceeded()) {
            notes.accept("Latency, lag and failures are not judged: the input has them for more than "
                    + Format.count(MemoryBudget.MAX_SERVICE_INTERVALS, "interval") + ". Analyze a part at a time.");
        }
        return recording;
    }

    private Recording combine() {
        File first = files.get(0);
        List<ThroughputSeries> all =
                files.stream().flatMap(file -> file.tracks().stream()).toList();
        if (files.size() == 1) {
            return new Recording(first.format(), all);
        }
        boolean dated = all.get(0).isDated();
        if (all.stream().anyMatch(track -> track.isDated() != dated)) {
            throw SoakException.badInput("Some of the files have dates, and others only elapsed times.", ONE_RUN);
        }
        if (dated && all.size() > files.size()) {
            return new Recording(first.format(), SeriesMerger.sumOverlapping(all, budget));
        }
        for (File file : files) {
            if (file.tracks().size() != first.tracks().size()) {
                throw SoakException.badInput(
                        first.name() + " holds " + Format.count(first.tracks().size(), "run") + ", but " + file.name()
                                + " holds " + file.tracks().size() + ".",
                        ONE_RUN);
            }
        }
        List<ThroughputSeries> runs = IntStream.range(0, first.tracks().size())
                .mapToObj(run -> SeriesMerger.sum(
                        files.stream().map(file -> file.tracks().get(run)).toList(), budget))
                .filter(run -> run.intervals() > 0)
                .toList();
        if (runs.isEmpty()) {
            throw SoakException.badInput("There is no interval that all the files know.", ONE_RUN);
        }
        return new Recording(first.format(), runs);
    }

    private void read(LineReader lines, ResultFormat format, ResultFormat.Reader reader) {
        if (!files.isEmpty() && !files.get(0).format().name().equals(format.name())) {
            throw SoakException.badInput(
                    files.get(0).name() + " is " + files.get(0).format().name() + ", but " + lines.name() + " is "
                            + format.name() + ".",
                    ONE_RUN);
        }
        FileSeries tracks = new FileSeries(lines, budget);
        reader.read(lines, tracks);
        List<ThroughputSeries> read = tracks.list();
        if (read.isEmpty()) {
            throw SoakException.badInput(
                    lines.name() + " looks like " + format.name() + ", but has no rows with a rate.",
                    "Check that the benchmark ran, and that the file is whole.");
        }
        files.add(new File(
                lines.name(), format, format.isPerThread() ? SeriesMerger.sumOverlapping(read, budget) : read));
    }

    private SoakException unrecognised(String name, boolean blank, long lines) {
        if (blank) {
            return SoakException.badInput(
                    name + " is empty.", "pgbench writes its progress to standard error: use 2>FILE.");
        }
        String column = hints.timeColumn();
        return SoakException.badInput(
                name + " shows no throughput over time in "
                        + (lines < MAX_LINES_SEARCHED ? "its " : "its first ") + Format.count(lines, "line")
                        + (column == null ? "." : ", with times in column " + Format.quote(column) + "."),
                "It must be the periodic output or the log of pgbench, BenchmarkSQL, BenchBase, sysbench, HammerDB or"
                        + " db_bench, or a table of times and rates, for which there are --time-column and --rate-column.");
    }
}
