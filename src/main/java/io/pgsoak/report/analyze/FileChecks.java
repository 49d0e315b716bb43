package io.pgsoak.report.analyze;

import io.pgsoak.diagnosis.verdict.Check;
import io.pgsoak.model.Format;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The checks of a recorded run: those of its load, and what only a file can say or cannot say. */
final class FileChecks {
    private static final double MAX_SKIPPED_SHARE = 0.01;
    private static final int MIN_WINDOWS = 3;
    /** A warm-up, and three on either side of a fall. */
    private static final int MIN_INTERVALS = 7;

    private static final List<Check.Status> WORST_FIRST =
            List.of(Check.Status.FAILING, Check.Status.UNKNOWN, Check.Status.OK);

    private final Map<String, Check> byName = new LinkedHashMap<>();

    FileChecks(List<Check> ofLoad) {
        ofLoad.forEach(check -> byName.put(check.name(), check));
    }

    /** Each check as it stands in the run where it is worst. */
    static List<Check> ofAll(List<Analysis> runs) {
        Map<String, Check> worst = new LinkedHashMap<>();
        for (int run = 0; run < runs.size(); run++) {
            for (Check check : runs.get(run).checks()) {
                boolean everywhere =
                        runs.stream().allMatch(other -> other.checks().contains(check));
                worst.merge(
                        check.name(),
                        everywhere
                                ? check
                                : new Check(check.name(), check.status(), "Run " + (run + 1) + ": " + check.evidence()),
                        (earlier, later) -> WORST_FIRST.indexOf(later.status()) < WORST_FIRST.indexOf(earlier.status())
                                ? later
                                : earlier);
            }
        }
        return List.copyOf(worst.values());
    }

    /** No alert on too short a file is no sign of health. */
    FileChecks length(long seconds, int intervals, Duration window) {
        if (seconds < MIN_WINDOWS * window.toSeconds() || intervals < MIN_INTERVALS) {
            byName.computeIfPresent(
                    "throughput",
                    (name, check) -> check.status() != Check.Status.OK
                            ? check
                            : new Check(
                                    name,
                                    Check.Status.UNKNOWN,
                                    Format.seconds((double) seconds) + " in " + Format.count(intervals, "interval")
                                            + " is too little to show a trend."));
        }
        return this;
    }

    /** Takes the tool's words, if it gave up. */
    FileChecks aborted(@Nullable String words, long seconds) {
        return words == null
                ? this
                : fail(
                        "availability",
                        "The run was aborted, and its reports cover " + Format.seconds((double) seconds) + ": "
                                + words.replaceFirst("\\.$", "") + ".");
    }

    FileChecks skipped(double skipped, double sent) {
        return skipped <= MAX_SKIPPED_SHARE * (skipped + sent)
                ? this
                : fail(
                        "throughput",
                        Format.percent(skipped / (skipped + sent))
                                + " of the transactions were skipped, because they were too late to be sent.");
    }

    FileChecks limits(boolean areSet, List<String> broken) {
        if (areSet) {
            byName.put(
                    "limits",
                    broken.isEmpty()
                            ? new Check("limits", Check.Status.OK, "The limits that are set were kept.")
                            : new Check("limits", Check.Status.FAILING, String.join(" ", broken)));
        }
        return this;
    }

    List<Check> toList() {
        List<Check> checks = new ArrayList<>(byName.values());
        checks.add(
                new Check(
                        "vacuum",
                        Check.Status.UNKNOWN,
                        "A file cannot show whether vacuum keeps up. Watch the server during the next run, with 'pgsoak run --workload none'."));
        checks.add(new Check("growth", Check.Status.UNKNOWN, "A file cannot show how the database grows."));
        return checks;
    }

    private FileChecks fail(String name, String evidence) {
        Check before = byName.get(name);
        String also = before != null && before.status() == Check.Status.FAILING ? " " + before.evidence() : "";
        byName.put(name, new Check(name, Check.Status.FAILING, evidence + also));
        return this;
    }
}
