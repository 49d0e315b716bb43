package io.pgsoak.model;

import java.util.DoubleSummaryStatistics;
import java.util.Map;
import java.util.Optional;

/**
 * One server of a Citus cluster.
 *
 * @param name its host and port
 */
public record Node(String name, Role role) {
    private static final String AT = " at node ";

    /** What it is there for. */
    public enum Role implements Labelled {
        COORDINATOR,
        WORKER,
        /** It has the metadata and no shards. */
        ROUTER
    }

    /** The subject of an alert about something on this node. */
    public String qualify(String subject) {
        return subject + AT + name;
    }

    /** The name of the node that such a subject is about; empty if it is about none. */
    public static String nameIn(String subject) {
        int at = subject.lastIndexOf(AT);
        return at < 0 ? "" : subject.substring(at + AT.length());
    }

    /** Such a subject as the node's own detectors have it. */
    public static String unqualified(String subject) {
        int at = subject.lastIndexOf(AT);
        return at < 0 ? subject : subject.substring(0, at);
    }

    /** The largest worker's figure over the workers' mean, from the series of one of the nodes' metrics. Empty if they have none. */
    public static Optional<Double> skew(Map<SeriesKey, Double> byNode) {
        DoubleSummaryStatistics workers = byNode.entrySet().stream()
                .filter(node -> node.getKey().labels().get(1).equals(Role.WORKER.label()))
                .mapToDouble(Map.Entry::getValue)
                .summaryStatistics();
        return workers.getSum() > 0 ? Optional.of(workers.getMax() / workers.getAverage()) : Optional.empty();
    }
}
