package io.pgsoak.detect;

import io.pgsoak.model.alert.Alert;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which alerts follow from which, so that one fault is one finding. */
final class Roots {
    /**
     * An alert can follow only from one before it in this list, or from an older one of its own name. Among those on
     * throughput, though, a notice comes after every problem.
     */
    private static final List<AlertName> CAUSE_TO_EFFECT = List.of(
            AlertName.TARGET_DOWN,
            AlertName.ERRORS_RISING,
            AlertName.HORIZON_HELD,
            AlertName.VACUUM_BEHIND,
            AlertName.BLOAT_GROWING,
            AlertName.WRAPAROUND_RISK,
            AlertName.WAL_RETAINED,
            AlertName.CHECKPOINTS_FORCED,
            AlertName.DISK_FILLING,
            AlertName.CHECKPOINT_STALL,
            AlertName.RATE_NOT_MET,
            AlertName.THROUGHPUT_SHIFT,
            AlertName.THROUGHPUT_DECAY,
            AlertName.THROUGHPUT_VARIANCE,
            AlertName.THROUGHPUT_STALL);

    private static final Set<AlertName> OF_WASTE =
            Set.of(AlertName.HORIZON_HELD, AlertName.VACUUM_BEHIND, AlertName.BLOAT_GROWING);
    private static final List<AlertName> OF_THROUGHPUT =
            CAUSE_TO_EFFECT.subList(CAUSE_TO_EFFECT.indexOf(AlertName.CHECKPOINT_STALL), CAUSE_TO_EFFECT.size());

    private Roots() {}

    /** The root of each firing alert that has one. A root has none itself, and a problem never hides under a notice. */
    static Map<Alert.Id, Alert.Id> of(List<Alert> firing) {
        List<Alert> ordered = firing.stream()
                .sorted(Comparator.comparing(
                                (Alert alert) -> OF_THROUGHPUT.contains(alert.name()) && !alert.isUnresolvedProblem())
                        .thenComparing(alert -> CAUSE_TO_EFFECT.indexOf(alert.name()))
                        .thenComparing(Alert::firedAt))
                .toList();
        Map<Alert.Id, Alert.Id> roots = new HashMap<>();
        for (int i = 0; i < ordered.size(); i++) {
            Alert alert = ordered.get(i);
            ordered.subList(0, i).stream()
                    .filter(earlier -> earlier.diagnosis()
                                    .severity()
                                    .compareTo(alert.diagnosis().severity())
                            >= 0)
                    .filter(earlier -> leadsTo(earlier, alert))
                    .findFirst()
                    .ifPresent(earlier -> roots.put(alert.id(), roots.getOrDefault(earlier.id(), earlier.id())));
        }
        return roots;
    }

    private static boolean leadsTo(Alert earlier, Alert alert) {
        if (!earlier.node().isEmpty()
                && !alert.node().isEmpty()
                && !earlier.node().equals(alert.node())) {
            return false;
        }
        AlertName name = earlier.name();
        Cause cause = alert.diagnosis().cause();
        if (name == AlertName.TARGET_DOWN) {
            return alert.name() == AlertName.ERRORS_RISING || OF_THROUGHPUT.contains(alert.name());
        }
        if (cause == Cause.UNKNOWN) {
            return OF_THROUGHPUT.contains(alert.name())
                    ? name == AlertName.ERRORS_RISING || OF_THROUGHPUT.contains(name)
                    : OF_WASTE.contains(alert.name()) && OF_WASTE.contains(name);
        }
        return cause == earlier.diagnosis().cause()
                || (cause == Cause.BLOAT && OF_WASTE.contains(name))
                || (cause == Cause.CHECKPOINT && name == AlertName.CHECKPOINTS_FORCED);
    }
}
