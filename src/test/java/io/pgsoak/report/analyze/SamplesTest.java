package io.pgsoak.report.analyze;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.pgsoak.model.AlertName;
import io.pgsoak.report.AlertView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Published files of other tools, which are not part of the project. {@code -Dsamples=DIR} says where they are. */
class SamplesTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            progress1.log,     pgbench-progress,  4320x5 1049.3 0.091 0
            progress2.log,     pgbench-progress,  10x30 3352.9 0.391 0
            aggregate.log,     pgbench-aggregate, 60x10 705.1 0.120 0
            aggregate-old.log, pgbench-aggregate, 900x1 60712.6 0.019 0
            txn.log.gz,        pgbench-log,       3601x1 2.2 0.705 403
            bmsql5.csv,        benchmarksql-5,    4x1 5.0 0.000 0
            samples.csv,       benchbase,         60x1 100.0 0.005 0
            comma.res,         benchbase,         6x5 22.6 0.098 0
            sysbench.gz,       sysbench,          3600x1 7005.4 0.344 0
            hammerdb.log,      hammerdb,          98x1 5468.2 0.052 0
            db_bench.csv,      db_bench,          248x1 40169.2 1.065 89
            db_bench2.csv,     db_bench,          538x1 269444.0 0.321 0
            """)
    void givesTheKnownFigures(String file, String format, String figures) throws IOException {
        Analysis analysis = analyze(file);
        assertThat(analysis.format()).isEqualTo(format);
        assertThat(Texts.figures(analysis)).isEqualTo(figures);
        assertThat(analysis.runs()).isEmpty();
    }

    /** The judgements are model-labelled. Files whose course is unclear are left out. */
    @ParameterizedTest
    @CsvSource(textBlock = """
        progress1.log,
        aggregate.log,
        aggregate-old.log,
        txn.log.gz,
        samples.csv,
        hammerdb.log,
        progress2.log,     THROUGHPUT_SHIFT
        db_bench.csv,      THROUGHPUT_STALL
        db_bench2.csv,     THROUGHPUT_DECAY
        """)
    void raisesNothingOnTheSteadyOnesAndNamesTheOthers(String file, AlertName expected) throws IOException {
        List<AlertView> alerts = analyze(file).alerts();
        if (expected == null) {
            assertThat(alerts).isEmpty();
        } else {
            assertThat(alerts).extracting(AlertView::name).contains(expected);
        }
    }

    private static Analysis analyze(String file) throws IOException {
        String folder = System.getProperty("samples", "");
        assumeFalse(folder.isEmpty(), "-Dsamples is not set");
        return Texts.analyze(FormatHints.NONE, note -> {}, Files.readAllBytes(Path.of(folder, file)));
    }
}
