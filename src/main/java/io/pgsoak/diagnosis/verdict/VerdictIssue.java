package io.pgsoak.diagnosis.verdict;

import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Labelled;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;

/** What stands against a run, however short it was. A trial of a search holds if there is nothing. */
public record VerdictIssue(Part part, String evidence) {
    /** What gave way. */
    public enum Part implements Labelled {
        VACUUM("vacuum fell behind"),
        BLOAT("bloat did not level off"),
        LATENCY("latency rose or passed its limit"),
        THROUGHPUT("throughput was not kept up"),
        DISK("the WAL or the disk did not keep up"),
        LIMIT("a limit was broken"),
        SERVICE("the server failed transactions or damaged data");

        private final String phrase;

        Part(String phrase) {
            this.phrase = phrase;
        }

        public String phrase() {
            return phrase;
        }
    }

    /** The problem that came first, or else a broken limit, or else whatever is not level. */
    public static Optional<VerdictIssue> of(Evidence evidence) {
        return evidence.alerts().stream()
                .filter(Alert::isUnresolvedProblem)
                .min(Comparator.comparing(Alert::firedAt))
                .map(alert -> new VerdictIssue(
                        part(alert.name()),
                        alert.headline() + ": " + alert.diagnosis().evidence()))
                .or(() -> evidence.limits().stream()
                        .filter(limit -> Objects.equals(limit.passed(), false))
                        .findFirst()
                        .map(limit -> new VerdictIssue(
                                limit.name().equals("maxP99") ? Part.LATENCY : Part.LIMIT, limit.text())))
                .or(() -> CheckName.assessAll(evidence).entrySet().stream()
                        .filter(check -> check.getValue().status() == Check.Status.FAILING
                                || check.getValue().unsettled())
                        .findFirst()
                        .map(check -> new VerdictIssue(
                                part(check.getKey()), check.getValue().evidence())));
    }

    private static Part part(CheckName name) {
        return switch (name) {
            case THROUGHPUT, AVAILABILITY, DURATION -> Part.THROUGHPUT;
            case LATENCY, STATEMENTS -> Part.LATENCY;
            case VACUUM, FREEZING -> Part.VACUUM;
            case GROWTH -> Part.BLOAT;
            case WAL, REPLICATION, DISK -> Part.DISK;
            case LIMITS -> Part.LIMIT;
            case ERRORS, MEMORY, DATA, COUNTERS, FIDELITY -> Part.SERVICE;
        };
    }

    private static Part part(AlertName name) {
        return switch (name.topic()) {
            case BLOAT, FREEZING -> name == AlertName.BLOAT_GROWING ? Part.BLOAT : Part.VACUUM;
            case WAL, REPLICATION, DISK -> Part.DISK;
            case THROUGHPUT, DRIVER -> name == AlertName.LATENCY_RISING ? Part.LATENCY : Part.THROUGHPUT;
            case STATEMENTS -> Part.LATENCY;
            case SERVICE, COUNTERS -> Part.SERVICE;
        };
    }
}
