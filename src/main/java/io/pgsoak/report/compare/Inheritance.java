package io.pgsoak.report.compare;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Doubles;
import io.pgsoak.diagnosis.stats.Estimate;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;

/** How much of a difference between two sides the data that they began with can explain, whatever their settings. */
record Inheritance(Side base, Side side) {
    private static final double PAGE_BYTES = 8192;

    /** A difference is put down to the start if that can explain this much of it. */
    private static final double SHARE = 0.9;

    /** Copies of one database differ by a few pages of catalogs. */
    private static final double SAME_SIZE = 0.001;

    /** With one of these among the differences, full-page images are what is being compared. */
    private static final Pattern ABOUT_IMAGES = Pattern.compile("setting .*(wal|checkpoint|full_page).*");

    /** Takes the side's value less the base's. */
    boolean explains(ComparedMeasure measure, double difference) {
        double inherited = switch (measure) {
            // A run fills the room that it finds before it adds any.
            case BLOAT -> mean(base, Inheritance::startBloatBytes) - mean(side, Inheritance::startBloatBytes);
            case WAL -> imageBytes();
            default -> 0;
        };
        return difference != 0 && inherited / difference >= SHARE;
    }

    /** Pages that were just loaded need no image until the next checkpoint, which saves one for each at most. */
    private double imageBytes() {
        ToDoubleFunction<ComparedRun> size = run -> Math.max(0, requireNonNullElse(run.startBytes(), 0L));
        double bytes = mean(base, size);
        if (Math.abs(mean(side, size) - bytes) <= SAME_SIZE * bytes
                || Differences.between(List.of(base, side)).stream()
                        .map(Comparison.Difference::what)
                        .anyMatch(ABOUT_IMAGES.asMatchPredicate())) {
            return 0;
        }
        ToDoubleFunction<ComparedRun> images = run -> PAGE_BYTES * value(run, Estimates.IMAGES);
        double most = bytes / Math.max(1, mean(base, ComparedRun::transactions));
        return Doubles.constrainToRange(mean(side, images) - mean(base, images), -most, most);
    }

    private static double startBloatBytes(ComparedRun run) {
        return value(run, Estimates.BLOAT_AT_END) - value(run, ComparedMeasure.BLOAT.key());
    }

    /** Not a number if the run lacks it, which then explains nothing. */
    private static double value(ComparedRun run, String key) {
        Estimate estimate = run.estimates().get(key);
        return estimate == null ? Double.NaN : estimate.value();
    }

    private static double mean(Side side, ToDoubleFunction<ComparedRun> figure) {
        return side.runs().stream().mapToDouble(figure).average().orElseThrow();
    }
}
