package io.pgsoak.report.analyze;

import static io.pgsoak.report.analyze.Texts.EPOCH;
import static io.pgsoak.report.analyze.Texts.analyze;
import static io.pgsoak.report.analyze.Texts.figures;
import static io.pgsoak.report.analyze.Texts.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.model.SoakException;
import io.pgsoak.report.analyze.input.DecimalStyle;
import io.pgsoak.report.analyze.input.LineReader;
import io.pgsoak.report.analyze.input.TimeColumn;
import io.pgsoak.report.analyze.input.ValueKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that are uneven, ambiguous or damaged. In the tables, {@code ~} stands for a line end. */
class ReadingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            time;tps~1;1.000,5~2;2 999,5~                                 | 2x1 2000.0 0.500 0 | 0
            "time","tps"~"1","1,000.5"~"2","2,999.5"~Total,4000~          | 2x1 2000.0 0.500 0 | 0
            time,tps~s,1/s~1,1.0E+01~2,30 tps~                            | 2x1 20.0 0.500 0   | 0
            time,tps~1,10~2,~3,NaN~4,30~7,20~8,20~                        | 4x1 20.0 0.354 0   | 4
            time,tps~1,10~2,30~time,tps~3,10~4,30~                        | 4x1 20.0 0.500 0   | 0
            time,tps~1,10~2,30~2,10~4,30~5,20~                            | 5x1 20.0 0.447 0   | 0
            time,tps~10,20~20,20~31,20~41,20~51,20~                       | 5x10 20.0 0.000 0  | 0
            minute,tps~1,10~2,30~                                         | 2x60 20.0 0.500 0  | 0
            date,time,tps~2026-03-04,11:59:59 PM,10~2026-03-05,12:00:00 AM,30~ | 2x1 20.0 0.500 0 | 0
            time,tps~29.03.2026 01:59:59+01:00,10~29.03.2026 03:00:00+02:00,30~ | 2x1 20.0 0.500 0 | 0
            time,tps~1,1000~2,3000~3,29                                   | 2x1 2000.0 0.500 0 | 0
            progress: 1.0 s, 9.0 tps~progress: 2.0 s, 9.0 tps~progress: 8.0 s, 1.0 tps~ | 3x1 3.0 1.155 0 | 0
            progress: 1.0 s, 9.0 tps~progress: 2.0 s, 9.0 tps~progress: 8.0 s, 9.0 tps~ | 3x1 9.0 0.000 0 | 5
            """)
    void reads(String text, String figures, long unknownSeconds) {
        Analysis analysis = analyze(text.replace('~', '\n'));
        assertThat(figures(analysis)).isEqualTo(figures);
        assertThat(analysis.unknownSeconds()).isEqualTo(unknownSeconds);
        assertThat(analysis.runs()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ~ ~                                                   | file1 is empty
            hello~world 1~                                        | shows no throughput over time in its 2 lines
            secs_elapsed,interval_qps~                            | has no rows with a rate
            time,tps~1,10~2,about 30~3,10~                        | line 3: 'about 30' is not a rate
            time,tps~1,10~2,-30~3,10~                             | line 3: its time or its rate is out of all range
            time,tps~1,10~2,30,5~3,10~                            | line 3: it has 3 cells
            time,tps~1,"1,234"~2,987~                             | line 2: it is unclear which mark in '1,234'
            time;tps~1;1.234~2;987~                               | whether the mark in '1.234' is for decimals
            time,tps~3,10~2,30~1,10~                              | line 3: its time is before that of line 2
            time,tps~1,10~1,30~2,11~2,31~                         | it has the same time as the row before it
            time,tps~01/02/2026 10:00,5~01/02/2026 10:01,5~       | begins with the day or the month
            time,latency~1,10~2,30~                               | no column looks like a rate
            1,10,7~2,30,8~                                        | unclear which column holds the rate
            t,commits~1,1~2,3~3,5~4,7~5,9~6,11~7,13~8,15~9,17~    | like a running total
            progress: 1.0 s, 9.0 tps~progress: 2.0 s, 9~progress: 3.0 s, 9.0 tps~ | line 2: this progress report has no rate
            0 1 9 0 1772668770 5~0 2 9 0 17~0 3 9 0 1772668771 5~ | line 2: '0 2 9 0 17' is not a row
            0 1 9 0 1772668770 5~0 2 9 0 1872668770 5~            | line 2: with this row's time the input has more than 16,000,000
            """)
    void refuses(String text, String problem) {
        assertThatThrownBy(() -> analyze(text.replace('~', '\n')))
                .isInstanceOf(SoakException.class)
                .hasMessageContaining(problem);
    }

    @Test
    void hintsSettleWhatIsAmbiguous() {
        FormatHints columns = new FormatHints(
                "2", "Done So Far", TimeColumn.Unit.MS, ValueKind.TOTAL, DecimalStyle.COMMA, null, null);
        Analysis total =
                analyze(columns, "n;at;done_so_far\n7;0;0\n7;2000;2.000\n7;4000;8.000\n7;6000;5\n7;8000;4.005\n");
        assertThat(figures(total)).isEqualTo("3x2 2000.0 0.408 0");
        assertThat(total.unknownSeconds()).as("where the counter was reset").isEqualTo(2);

        FormatHints order = new FormatHints(null, null, null, null, null, TimeColumn.DateOrder.MDY, null);
        assertThat(analyze(order, "time,tps\n01/02/2026 10:01,5\n01/02/2026 10:02,5\n")
                        .startedAt())
                .isEqualTo("2026-01-02T10:00:00Z");
    }

    @Test
    void whatIsLeftOutIsSaid() {
        List<String> notes = new ArrayList<>();
        analyze(FormatHints.NONE, notes::add, "time,tps\n1,100\n2,n/a\n3,100\n4,1".getBytes(UTF_8));
        assertThat(notes)
                .containsExactly(
                        "file1, line 3: its rate is 'n/a', so its interval is left out.",
                        "file1, line 5: the last line seems to be cut short, and is left out.");
    }

    @ParameterizedTest
    @CsvSource({"46095.375, %.5f, 1", "46095.375, %.10f, 10", "46095.9999, %.6f, 60", "0.375, %.9f, 1"})
    void aSpreadsheetsDayNumbersAreTimes(double first, String format, int step) {
        String days = "time;tps\n"
                + rows((i, n) -> String.format(Locale.ROOT, format + ";%d", first + i * step / 86_400.0, n));
        String seconds = "time;tps\n" + rows((i, n) -> (EPOCH + (long) i * step) + ";" + n);

        assertThat(figures(analyze(days))).isEqualTo(figures(analyze(seconds)));
        assertThat(analyze(days.replace('.', ','))).isEqualTo(analyze(days));
    }

    @Test
    void dayNumbersHaveTheirDateOrAreRefusedForWhatTheyLack() {
        assertThat(analyze("time,tps\n46095.375,5\n46095.37501,6\n46095.37502,7\n"))
                .isEqualTo(analyze("time,tps\n2026-03-14 09:00:00,5\n2026-03-14 09:00:01,6\n2026-03-14 09:00:02,7\n"));
        assertThat(figures(analyze("time,tps\n46095.375,5\n46096.375,5\n46097.375,5\n")))
                .startsWith("3x1 ");
        for (String last : List.of("46095.375", "46095.376")) {
            assertThatThrownBy(() -> analyze("time,tps\n46095.375,5\n46095.375,6\n" + last + ",7\n"))
                    .hasMessageContaining("'46095.375', are a spreadsheet's day numbers");
        }
    }

    @Test
    void anEndlessLineIsRefused() {
        assertThatThrownBy(() -> analyze("time,tps\n" + "1".repeat(LineReader.MAX_LINE + 1)))
                .hasMessageContaining("line 2: it is longer than 65,536 characters");
    }

    @Test
    void threadsAreSummedThoughTheyStartASecondApartOrShareAFile() {
        String first = rows((i, n) -> FormatsTest.aggregate(EPOCH + 10 * i, 10 * n));
        String second = rows((i, n) -> FormatsTest.aggregate(EPOCH + 1 + 10 * i, 20 * n));
        assertThat(figures(analyze(second, first))).isEqualTo("10x10 61.3 0.407 10");
        assertThat(analyze(first + second)).isEqualTo(analyze(first, second));
    }

    @Test
    void timeThatOnePartLacksIsUnknownAndNotADip() {
        Analysis sum = analyze("t,tps\n1,5\n2,5\n3,5\n4,5\n", "t,tps\n1,7\n2,7\n4,7\n");
        assertThat(figures(sum)).isEqualTo("3x1 12.0 0.000 0");
        assertThat(sum.unknownSeconds()).isEqualTo(1);
    }

    @Test
    void filesThatCannotBePartsOfOneRunAreRefused() {
        String seconds = "t,tps\n1,5\n2,5\n";
        assertThatThrownBy(() -> analyze(seconds, "t,tps\n5,5\n10,5\n")).hasMessageContaining("another of 5 s");
        assertThatThrownBy(() -> analyze(seconds, "progress: 1.0 s, 9.0 tps\n"))
                .hasMessage("file1 is csv, but file2 is pgbench-progress.");
    }
}
