package io.pgsoak.diagnosis.throughput;

import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.history.AggregateInterval;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.ServerSettings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.Collectors;

/** The causes that lie in something of the server's that all sessions share. */
final class ContentionCauses {
    private static final double MIN_SHARE = 0.25;
    /** About what a lookup in one of the small caches costs: one that must read its page, and one that need not. */
    private static final double READ_SECONDS = 4e-6;

    private static final double HIT_SECONDS = 1e-7;
    /** Each member of a multixact that is looked up is then checked. */
    private static final double MULTIXACT_HIT_SECONDS = 1e-6;

    private static final double MIN_LOCKS = 100;

    /** What the sessions of the server and of its standbys have spent on one of those caches. */
    private record Cache(double waiting, double reads, double hits, String standby) {
        double sessions(double hitSeconds) {
            return waiting + READ_SECONDS * reads + hitSeconds * hits;
        }
    }

    private ContentionCauses() {}

    /** Snapshots have overflowed, so that each row's visibility takes a look at {@code pg_subtrans}. */
    static Optional<Explanation> subtransactions(SlowPeriodComparison comparison) {
        ServerSettings settings = comparison.context().settings();
        return ofCache(comparison, WaitKind.SUBTRANSACTIONS, "subtransactions", HIT_SECONDS)
                .map(evidence -> new Explanation(
                        Cause.SUBTRANSACTIONS,
                        Explanation.Blame.SERVER,
                        evidence,
                        "A transaction with over 64 subtransactions, or on a standby any long one beside savepoints, makes every snapshot look there. End long transactions, and use fewer savepoints and EXCEPTION blocks."
                                + (settings.major() >= 17
                                        ? " Raise " + settings.now("subtransaction_buffers") + "."
                                        : "")));
    }

    static Optional<Explanation> multixact(SlowPeriodComparison comparison) {
        ServerSettings settings = comparison.context().settings();
        return ofCache(comparison, WaitKind.MULTIXACT, "multixacts", MULTIXACT_HIT_SECONDS)
                .map(evidence -> new Explanation(
                        Cause.MULTIXACT,
                        Explanation.Blame.SERVER,
                        evidence,
                        "Many transactions share locks on rows, by FOR SHARE or by foreign keys. End long ones, and take fewer such locks."
                                + (settings.major() >= 17
                                        ? " Raise " + settings.now("multixact_member_buffers") + " and "
                                                + settings.now("multixact_offset_buffers") + "."
                                        : "")));
    }

    /** With few processors it shows less in waits than in the locks themselves. */
    static Optional<Explanation> lockManager(SlowPeriodComparison comparison) {
        SeriesKey key = Metric.LOCKS_OFF_FAST_PATH.of();
        double locks = comparison.slow().mean(key);
        boolean more = comparison.hasUsual()
                && locks >= Math.max(MIN_LOCKS, 10 * comparison.usual().mean(key))
                && comparison.extra(WaitKind.WORK, WaitKind.LOCK_MANAGER) >= comparison.extraAtTheHead() / 2
                && comparison.extra(WaitKind.ROW_LOCK) < comparison.minSessions()
                && comparison.slow().tps() > 0;
        double onStandbys = onStandbys(comparison, WaitKind.LOCK_MANAGER).values().stream()
                .mapToDouble(Double::doubleValue)
                .sum();
        if (!more && !explains(comparison, comparison.extra(WaitKind.LOCK_MANAGER) + onStandbys)) {
            return Optional.empty();
        }
        ServerSettings settings = comparison.context().settings();
        return Optional.of(new Explanation(
                Cause.LOCK_MANAGER,
                Explanation.Blame.SERVER,
                Format.count(Math.rint(locks), "lock") + " on tables and indexes did not fit the fast path"
                        + comparison.against(
                                Format.number(Math.rint(comparison.usual().mean(key)))) + "."
                        + (comparison.extra(WaitKind.LOCK_MANAGER) > 0
                                ? " " + comparison.waiting("the lock manager", WaitKind.LOCK_MANAGER)
                                : "")
                        + (onStandbys > 0
                                ? " On standbys, " + Format.count(onStandbys, "session") + " waited for it."
                                : ""),
                "Have statements lock fewer partitions and indexes: give them the partition key, detach old partitions, and drop unused indexes."
                        + (settings.major() >= 18
                                ? " " + settings.now("max_locks_per_transaction") + " sizes the fast path."
                                : "")));
    }

    static Optional<Explanation> notifyLock(SlowPeriodComparison comparison) {
        return comparison.isLedBy(0.4, WaitKind.NOTIFY)
                ? Optional.of(
                        new Explanation(
                                Cause.NOTIFY_LOCK,
                                Explanation.Blame.SERVER,
                                comparison.waiting("NOTIFY's commit lock (Lock:object)", WaitKind.NOTIFY)
                                        + " Transactions that notify commit one at a time, flush included.",
                                "Take NOTIFY out of busy transactions and their triggers: notify once for many, from a transaction that writes nothing, or poll. More clients only lengthen the queue."))
                : Optional.empty();
    }

    /** A table whose TOAST has few ids left searches long for each. */
    static Optional<Explanation> toastIds(SlowPeriodComparison comparison) {
        return comparison.isLedBy(MIN_SHARE, WaitKind.NEW_OID)
                ? Optional.of(
                        new Explanation(
                                Cause.TOAST_IDS,
                                Explanation.Blame.SERVER,
                                comparison.waiting("a new OID, as a value in TOAST needs", WaitKind.NEW_OID),
                                "The server's log names the table, with 'still searching for an unused OID'. Partition it, or delete old rows."))
                : Optional.empty();
    }

    private static Optional<String> ofCache(
            SlowPeriodComparison comparison, WaitKind wait, String name, double hitSeconds) {
        double reads = rise(comparison, Metric.SLRU_PAGES.of(name, "read"));
        double allReads = comparison.slow().keys(Metric.SLRU_PAGES).stream()
                .filter(key -> key.labels().contains("read"))
                .mapToDouble(key -> rise(comparison, key))
                .sum();
        List<Cache> places = new ArrayList<>(List.of(new Cache(
                comparison.extra(wait) + (reads > allReads / 2 ? comparison.extra(WaitKind.SLRU_FILE) : 0),
                reads,
                rise(comparison, Metric.SLRU_PAGES.of(name, "hit")),
                "")));
        Map<String, Double> waiting = onStandbys(comparison, wait);
        comparison.slow().keys(Metric.STANDBY_SLRU_PAGES).stream()
                .map(SeriesKey::subject)
                .distinct()
                .forEach(standby -> places.add(new Cache(
                        waiting.getOrDefault(standby, 0.0),
                        rise(comparison, Metric.STANDBY_SLRU_PAGES.of(standby, name, "read")),
                        rise(comparison, Metric.STANDBY_SLRU_PAGES.of(standby, name, "hit")),
                        standby)));
        return places.stream()
                .max(Comparator.comparingDouble(cache -> cache.sessions(hitSeconds)))
                .filter(cache -> explains(comparison, cache.sessions(hitSeconds)))
                .map(cache ->
                        (cache.standby.isEmpty() ? "By pg_stat_slru, the" : "On the standby " + cache.standby + ", the")
                                + " cache of " + name + " had "
                                + Format.number(cache.reads + cache.hits) + (comparison.hasUsual() ? " more" : "")
                                + " lookups a second, of which " + Format.number(cache.reads)
                                + " missed, and " + Format.count(Math.rint(100 * cache.waiting) / 100, "session")
                                + " waited for it on average.");
    }

    /** Whether so many sessions are a good part of those that are held up. */
    private static boolean explains(SlowPeriodComparison comparison, double sessions) {
        return sessions >= MIN_SHARE * Math.max(comparison.heldUp(), comparison.minSessions());
    }

    private static Map<String, Double> onStandbys(SlowPeriodComparison comparison, WaitKind wait) {
        ToDoubleBiFunction<AggregateInterval, SeriesKey> sessions =
                (interval, key) -> interval.sum(key) / Math.max(1, interval.seconds());
        return comparison.slow().keys(Metric.STANDBY_WAIT_SECONDS).stream()
                .filter(key -> WaitKind.of(key.labels().get(1)) == wait)
                .collect(Collectors.groupingBy(
                        SeriesKey::subject,
                        Collectors.summingDouble(key -> Math.max(
                                0,
                                sessions.applyAsDouble(comparison.slow(), key)
                                        - sessions.applyAsDouble(comparison.usual(), key)))));
    }

    private static double rise(SlowPeriodComparison comparison, SeriesKey counter) {
        return Math.max(0, comparison.slow().mean(counter) - comparison.usual().mean(counter));
    }
}
