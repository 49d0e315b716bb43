package io.pgsoak.detect.verdict;

import io.pgsoak.history.Bucket;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Metric;
import io.pgsoak.model.alert.Alert;
import io.pgsoak.model.alert.AlertName;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;

/** What stands against a run, however short it was. A trial of a search holds if there is nothing. */
public record Weakness(Part part, String evidence) {
    /** What gave way. */
    public enum Part implements Labelled {
        VACUUM("vacuum fell behind"),
        BLOAT("bloat did not level off"),
        LATENCY("latency passed its limit"),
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
    public static Optional<Weakness> of(Verdict.Evidence evidence) {
        Bucket load = evidence.totals().get(Metric.THROUGHPUT_TPS.of()).orElse(null);
        return evidence.alerts().stream()
                .filter(Alert::isUnresolvedProblem)
                .min(Comparator.comparing(Alert::firedAt))
                .map(alert -> new Weakness(
                        part(alert.name()),
                        alert.title() + ": " + alert.diagnosis().evidence()))
                .or(() -> evidence.limits().stream()
                        .filter(limit -> Objects.equals(limit.passed(), false))
                        .findFirst()
                        .map(limit ->
                                new Weakness(limit.name().equals("maxP99") ? Part.LATENCY : Part.LIMIT, limit.text())))
                .or(() -> Verdict.doubt(evidence, load == null ? 0 : load.sum())
                        .or(() -> Verdict.fall(evidence))
                        .map(text -> new Weakness(Part.THROUGHPUT, text)))
                .or(() -> Verdict.swelling(evidence).map(text -> new Weakness(Part.BLOAT, text)));
    }

    private static Part part(AlertName name) {
        return switch (name.topic()) {
            case WASTE, FREEZING -> name == AlertName.BLOAT_GROWING ? Part.BLOAT : Part.VACUUM;
            case WAL, DISK -> Part.DISK;
            case THROUGHPUT, DRIVER -> Part.THROUGHPUT;
            case SERVICE -> Part.SERVICE;
        };
    }
}
