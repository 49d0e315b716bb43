package io.pgsoak.report.compare;

import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs side by side, relative to the first side. What is not known is null.
 *
 * @param regression whether a side has lost more than a limit allows; never without a limit
 * @param setup what all runs have in common, with one value a row
 */
public record Comparison(
        String conclusion,
        boolean regression,
        ComparisonMethod method,
        String methodText,
        List<String> warnings,
        List<SideView> sides,
        List<Row> measures,
        List<Difference> differences,
        List<Difference> setup,
        List<Curve> curves) {

    /** A side, and its runs. One of slices has none. */
    public record SideView(String label, List<RunView> runs) {}

    /** Which run this is. */
    public record RunView(
            String id,
            @Nullable String label,
            String workload,
            String target,
            String serverVersion,
            Verdict.Answer verdict,
            double seconds,
            long transactions,
            List<RunEvent> events) {}

    /** One measure, with a value for each side. */
    public record Row(
            ComparedMeasure name,
            String title,
            ComparedMeasure.Unit unit,
            ComparedMeasure.Better better,
            List<Value> values) {}

    /**
     * One side's value, with its 95% interval.
     *
     * @param change a fraction of the first side's value
     * @param confidence that of the change's interval, such as 0.95
     * @param regression whether this is a loss past its limit
     * @param changeText the change as people read it; empty if there is none to show
     * @param intervalText the same for its interval
     * @param findingText the same for the finding
     */
    public record Value(
            @Nullable Double value,
            @Nullable Double low,
            @Nullable Double high,
            @Nullable Double change,
            @Nullable Double changeLow,
            @Nullable Double changeHigh,
            @Nullable Double confidence,
            Finding finding,
            boolean regression,
            String changeText,
            String intervalText,
            String findingText) {
        static final String TOO_FEW = "too few runs to tell";
        static final String SET_BY_RATE = "set by the rate";
        static final String FAILED = "many transactions failed";
        static final String INHERITED = "depends on the start";

        /** An interval whose ends are further apart than this factor is not shown. */
        private static final double WIDEST_SHOWN = 10;

        /** A change as people read it, with its sign; from ten times as much, or a tenth, it is a factor. */
        static String words(double change) {
            if (change >= 9) {
                return change >= 999 ? "over 1,000x" : Format.number(change + 1) + "x";
            }
            if (change <= -0.9 && change > -1) {
                return change <= -0.999 ? "under 1/1,000" : "1/" + Format.number(1 / (1 + change));
            }
            return (change <= -0.0005 ? "-" : "+") + Format.percent(Math.abs(change));
        }

        /** An interval of a change as people read it. Of a wide one it says only what is sure; empty if nothing is. */
        static String words(double low, double high) {
            if (1 + high <= WIDEST_SHOWN * (1 + low)) {
                return words(low) + " to " + words(high);
            }
            return low > 0
                    ? words(low) + " or more"
                    : high < 0 ? "a fall of " + Format.percent(-high) + " or more" : "";
        }

        boolean isTooWide() {
            return findingText.equals(TOO_FEW);
        }

        boolean differs() {
            return finding == Finding.BETTER || finding == Finding.WORSE;
        }
    }

    /** How a side stands to the first in one measure. */
    public enum Finding implements Labelled {
        BASE,
        BETTER,
        WORSE,
        NO_DETECTABLE_DIFFERENCE,
        UNKNOWN,
        /** The figure follows from a fixed rate, or from the data that the runs began with. */
        NOT_JUDGED
    }

    /** A setting, a version or a piece of hardware that is not the same for all runs. */
    public record Difference(String what, List<@Nullable String> values) {}

    /** One run's {@link OverlayCurves}, and the index of its side. */
    public record Curve(
            int side,
            String run,
            List<Double> seconds,
            List<Long> transactions,
            List<Double> tps,
            List<@Nullable Double> p99Millis,
            List<@Nullable Double> sizeBytes,
            List<@Nullable Double> bloatBytes,
            List<@Nullable Double> walBytesPerSecond) {}
}
