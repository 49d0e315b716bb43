package io.pgsoak.diagnosis.detect;

import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.RelationNames;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Which alerts follow from which, so that one fault is one finding. An alert can follow only from one that comes before it
 * in {@link #ORDER}.
 */
final class RootCauseGrouping {
    /**
     * Causes before their effects: as in {@link AlertName}, and then by age. On throughput, though, a notice comes after every
     * problem, and a table that waits for a worker comes after those that have one.
     */
    static final Comparator<Alert> ORDER = Comparator.comparing(
                    (Alert alert) -> isOfThroughput(alert.name()) && !alert.isUnresolvedProblem())
            .thenComparing(Alert::name)
            .thenComparing(alert -> alert.diagnosis().cause() == Cause.WORKERS_BUSY)
            .thenComparing(Alert::firedAt);

    private RootCauseGrouping() {}

    /** The root of each firing alert that has one. A root has none itself, and a problem never hides under a notice. */
    static Map<Alert.Id, Alert.Id> of(List<Alert> firing, Function<Alert, String> tableOf) {
        List<Alert> ordered = firing.stream().sorted(ORDER).toList();
        Map<Alert.Id, Alert.Id> roots = new HashMap<>();
        for (int i = 0; i < ordered.size(); i++) {
            Alert alert = ordered.get(i);
            ordered.subList(0, i).stream()
                    .filter(earlier -> earlier.diagnosis()
                                    .severity()
                                    .compareTo(alert.diagnosis().severity())
                            >= 0)
                    .filter(earlier -> leadsTo(earlier, alert) && !areOfOtherTables(earlier, alert, tableOf))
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
            return alert.name() == AlertName.ERRORS_RISING || isOfThroughput(alert.name());
        }
        if (cause == Cause.UNKNOWN) {
            return isOfThroughput(alert.name())
                    ? (isErrorsOfAll(earlier) && alert.name() != AlertName.LATENCY_RISING) || isOfThroughput(name)
                    : isOfBloat(alert.name()) && isOfBloat(name);
        }
        return cause == earlier.diagnosis().cause()
                || ((cause == Cause.BLOAT || cause == Cause.DEAD_INDEX_ENTRIES) && isOfBloat(name))
                || (cause == Cause.WORKERS_BUSY && tiesUpAWorker(earlier))
                || (cause == Cause.CHECKPOINT && name == AlertName.CHECKPOINTS_FORCED);
    }

    /** What is wrong with one table makes no other bloat, unless it takes a worker that the other waits for. */
    private static boolean areOfOtherTables(Alert earlier, Alert alert, Function<Alert, String> tableOf) {
        String table = tableOf.apply(earlier);
        String own = tableOf.apply(alert);
        return !table.isEmpty()
                && alert.diagnosis().cause() != Cause.WORKERS_BUSY
                && !own.isEmpty()
                && !table.equals(own)
                && !(table.equals(RelationNames.CATALOGS) && RelationNames.isCatalog(own));
    }

    private static boolean isErrorsOfAll(Alert alert) {
        return alert.name() == AlertName.ERRORS_RISING && alert.subject().equals(DetectorContext.WORKLOAD);
    }

    private static boolean tiesUpAWorker(Alert alert) {
        Cause cause = alert.diagnosis().cause();
        return cause == Cause.COST_THROTTLED || cause == Cause.MEMORY_TOO_SMALL;
    }

    private static boolean isOfThroughput(AlertName name) {
        return name.topic() == AlertName.Topic.THROUGHPUT;
    }

    private static boolean isOfBloat(AlertName name) {
        return name.topic() == AlertName.Topic.BLOAT;
    }
}
