package io.pgsoak.report.analyze;

import io.pgsoak.report.analyze.input.FileSeries;
import io.pgsoak.report.analyze.input.LineReader;
import io.pgsoak.report.analyze.input.PerSecondCounter;
import io.pgsoak.report.analyze.input.TableReader;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * One kind of file that holds throughput over time.
 *
 * @param name what {@code analyze} calls it
 * @param isPerThread whether each thread writes a file, so that intervals of one file that overlap in time are to be summed
 * @param recogniser gives a reader, if a file's first lines are of this format
 */
record ResultFormat(
        String name,
        PartialEnds partialEnds,
        boolean isPerThread,
        Function<List<String>, Optional<Reader>> recogniser) {
    private static final String CSV = "csv";

    /** Reads a file that has been recognised. */
    interface Reader {
        /** The lines stand at the start of those that were recognised. */
        void read(LineReader lines, FileSeries fileSeries);
    }

    /** Makes what counts the rows of a table by the second. */
    interface CountingRows {
        TableReader.Rows of(TableReader table, LineReader lines, PerSecondCounter counter);
    }

    /** The formats to try, the most particular first. */
    static List<ResultFormat> all(FormatHints hints) {
        ResultFormat csv = new ResultFormat(CSV, PartialEnds.NEITHER, false, new RateCsv(hints)::recognise);
        return hints.describeColumns()
                ? List.of(csv)
                : List.of(
                        new ResultFormat("pgbench-progress", PartialEnds.NEITHER, false, PgbenchProgress::recognise),
                        new ResultFormat("sysbench", PartialEnds.NEITHER, false, Sysbench::recognise),
                        new ResultFormat("hammerdb", PartialEnds.NEITHER, false, new HammerDb(hints)::recognise),
                        new ResultFormat("benchmarksql-5", PartialEnds.LAST, false, BenchmarkSql5::recognise),
                        new ResultFormat("benchmarksql-6", PartialEnds.EITHER, false, BenchmarkSql6::recognise),
                        new ResultFormat("benchbase-raw", PartialEnds.LAST, false, BenchBaseRaw::recognise),
                        new ResultFormat("benchbase", PartialEnds.EITHER, false, new BenchBase(hints)::recognise),
                        new ResultFormat("db_bench", PartialEnds.NEITHER, false, DbBench::recognise),
                        new ResultFormat("sysbench", PartialEnds.NEITHER, false, SysbenchCsv::recognise),
                        new ResultFormat("pgbench-log", PartialEnds.BOTH, true, PgbenchLog::recognise),
                        new ResultFormat("pgbench-aggregate", PartialEnds.BOTH, true, PgbenchAggregate::recognise),
                        csv);
    }

    /** The reader of a table with a row for each transaction, or each batch of them. Its end ends a run, as a header does. */
    static Reader counting(TableReader table, CountingRows counting) {
        return (lines, fileSeries) -> {
            TableReader.Rows rows = counting.of(table, lines, new PerSecondCounter(fileSeries));
            table.read(lines, rows);
            rows.header();
        };
    }

    /** Whether it is so loose that it counts only at the top of a file. */
    boolean isLastResort() {
        return name.equals(CSV);
    }
}
