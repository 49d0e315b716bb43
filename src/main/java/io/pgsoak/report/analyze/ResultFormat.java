package io.pgsoak.report.analyze;

import io.pgsoak.report.analyze.input.FileSeries;
import io.pgsoak.report.analyze.input.LineReader;
import java.util.List;
import java.util.Optional;

/** One kind of file that holds throughput over time. */
interface ResultFormat {
    /** Reads a file that has been recognised. */
    interface Reader {
        /** The lines stand at the start of those that were recognised. */
        void read(LineReader lines, FileSeries fileSeries);
    }

    /** The formats to try, the most particular first. */
    static List<ResultFormat> all(FormatHints hints) {
        return hints.describeColumns()
                ? List.of(new RateCsv(hints))
                : List.of(
                        new PgbenchProgress(),
                        new Sysbench(),
                        new HammerDb(hints),
                        new BenchmarkSql5(),
                        new BenchmarkSql6(),
                        new BenchBaseRaw(),
                        new BenchBase(hints),
                        new DbBench(),
                        new SysbenchCsv(),
                        new PgbenchLog(),
                        new PgbenchAggregate(),
                        new RateCsv(hints));
    }

    /** What {@code analyze} calls it. */
    String name();

    /** A reader, if these lines are of this format. */
    Optional<Reader> recognise(List<String> head);

    /** Whether a run's first and last intervals may cover only a part of their time. */
    default PartialEnds partialEnds() {
        return PartialEnds.NEITHER;
    }

    /** Whether each thread writes a file, so that intervals of one file that overlap in time are to be summed. */
    default boolean isPerThread() {
        return false;
    }

    /** Whether it is so loose that it counts only at the top of a file. */
    default boolean isLastResort() {
        return false;
    }
}
