package io.pgsoak.diagnosis.verdict;

import io.pgsoak.model.AlertName;
import io.pgsoak.model.Consistency;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Run;
import java.util.Optional;

/** The data keeps its own rules, and no commit is lost. */
final class DataCheck {
    private DataCheck() {}

    static Optional<Assessment> assess(Evidence run) {
        Run.Ending ending = run.ending();
        Consistency consistency = ending == null ? null : ending.consistency();
        if (consistency != null && !consistency.passed()) {
            return Optional.of(Assessment.failing("The data is inconsistent: it breaks "
                    + Format.count(consistency.failures().size(), "condition") + "."));
        }
        CheckAlerts problems = CheckAlerts.of(run, AlertName.DATA_INCONSISTENT, AlertName.COMMITS_LOST);
        String allowed = problems.notice().map(text -> " " + text).orElse("");
        return problems.standing().or(() -> {
            double slices = run.total(Metric.CONSISTENCY_SLICES);
            if (ending == null) {
                return Optional.of(Assessment.ok("So far " + Format.count(slices, "slice")
                                + " of the data kept every condition." + allowed))
                        .filter(unused -> slices > 0);
            }
            if (consistency == null) {
                // Otherwise the workload has no conditions.
                boolean unchecked = slices > 0 || ending.unchecked();
                return Optional.of(Assessment.unseen("The data was not checked. Check it with 'pgsoak verify'."))
                        .filter(unused -> unchecked && !run.isWatched());
            }
            long checked = consistency.checks().stream()
                    .filter(check -> check.violations() != null)
                    .count();
            return Optional.of(Assessment.ok("The data keeps "
                            + (checked == 1 ? "its condition." : "all " + checked + " conditions.") + allowed))
                    .filter(unused -> checked > 0);
        });
    }
}
