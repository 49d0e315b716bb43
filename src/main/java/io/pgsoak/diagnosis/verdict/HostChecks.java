package io.pgsoak.diagnosis.verdict;

import io.pgsoak.diagnosis.projection.DiskFullForecaster;
import io.pgsoak.diagnosis.stats.Forecast;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The server's disk outlasts the run, and its memory is level. Only its host shows these. */
final class HostChecks {
    private HostChecks() {}

    static Optional<Assessment> disk(Evidence run) {
        return CheckAlerts.of(run, AlertName.DISK_FILLING).standing().or(() -> {
            if (!seesDisk(run)) {
                return Optional.empty();
            }
            Forecast forecast = new DiskFullForecaster(run.trend(), run.verdictSettings(), run.model())
                    .forecast()
                    .asFarAsSeen(run.trend().seconds());
            return Optional.of(
                    forecast.outlook() == Forecast.Outlook.UNKNOWN
                            ? Assessment.tooShort(
                                    forecast.text(),
                                    run.verdictSettings().window().multipliedBy(3))
                            : Assessment.ok("It outlasts the run. " + forecast.text()));
        });
    }

    static Optional<Assessment> memory(Evidence run) {
        CheckAlerts problems = CheckAlerts.of(run, AlertName.MEMORY_GROWING);
        return problems.standing()
                .or(() -> problems.notice().map(text -> Assessment.notLevel(text, run)))
                .or(() -> run.totals()
                        .get(Metric.LARGEST_BACKEND_MEMORY_BYTES.of())
                        .map(largest -> Assessment.ok("No process keeps growing. The largest has "
                                + Format.bytes(largest.last()) + " of private memory." + problems.overcome())));
    }

    /** A sentence on each that is left out. */
    static List<String> notCovered(Evidence run) {
        List<String> gaps = new ArrayList<>();
        if (!seesDisk(run)) {
            gaps.add("The free space on the server's disk. Set target.diskCapacity.");
        }
        if (!run.has(Metric.LARGEST_BACKEND_MEMORY_BYTES)) {
            gaps.add("The memory of the server's processes, which only its host shows.");
        }
        return gaps;
    }

    private static boolean seesDisk(Evidence run) {
        return run.has(Metric.DISK_FREE_BYTES) || run.verdictSettings().diskCapacity() != null;
    }
}
