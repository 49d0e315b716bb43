package io.pgsoak.bench.verdicts;

import io.pgsoak.bench.verdicts.ServerLog.Timed;
import io.pgsoak.bench.verdicts.ServerLog.Vacuum;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What the server shows of a run, without pgsoak.
 *
 * @param end the sizes as the run left them
 * @param rebuilt the sizes after {@code VACUUM FULL}
 */
record Observed(int seconds, Space end, Space rebuilt, ServerLog log, Map<Gauge, List<Gauge.Reading>> readings) {
    private static final long MB = 1 << 20;

    /** More than the two minutes' writes that one table can hold when autovacuum is at its stock pace. */
    private static final long BLOATED_RELATION = 12 * MB;

    private static final long BLOATED_DATABASE = 3 * BLOATED_RELATION;

    /** Three WAL files. */
    private static final long MUCH_WAL = 48 * MB;

    /** The server logs statements that take longer. */
    static final int LOGGED_MILLIS = 100;

    Gauge.Series of(Gauge gauge) {
        return new Gauge.Series(readings.getOrDefault(gauge, List.of()).stream()
                .sorted(Comparator.comparingInt(Gauge.Reading::at))
                .toList());
    }

    Evidence health() {
        long left = log.vacuums().stream()
                .filter(vacuum -> vacuum.rowsLeft() > 1000)
                .count();
        return new Evidence(
                !bloated(end.databaseBytes(), rebuilt.databaseBytes(), BLOATED_DATABASE),
                text(
                        "%s; %d of %d vacuums left over 1,000 rows",
                        shrinking("database", end.databaseBytes(), rebuilt.databaseBytes()),
                        left,
                        log.vacuums().size()));
    }

    Evidence tableBloat(String table, int since) {
        // What is rewritten in documents is its TOAST.
        String vacuumed = table.equals("documents") ? end.relations().get(table).toast() : table;
        List<Vacuum> vacuums = log.vacuums().stream()
                .filter(vacuum -> vacuum.table().equals(vacuumed) && vacuum.at() > since)
                .toList();
        long left = vacuums.stream().mapToLong(Vacuum::rowsLeft).max().orElse(0);
        Evidence bloat = bloat(table);
        return new Evidence(
                bloat.confirms(),
                text("%s; %d vacuums after %d s left up to %,d rows", bloat.text(), vacuums.size(), since, left));
    }

    Evidence retainedWal() {
        return new Evidence(
                end.retainedWalBytes() > MUCH_WAL, text("the slot kept %d MB of WAL", end.retainedWalBytes() / MB));
    }

    Evidence slowdown(int since) {
        double before = Math.max(LOGGED_MILLIS, medianMillis(delayed(0, since)));
        double after = medianMillis(delayed(0.9 * seconds, seconds));
        return new Evidence(
                after > 2 * before,
                text("a statement took at most %.0f ms until %d s, and %.0f ms at the end", before, since, after));
    }

    Evidence busyClients(int clients) {
        double busy = delayed(0.7 * seconds, seconds).stream()
                        .mapToDouble(Timed::seconds)
                        .sum()
                / (0.3 * seconds * clients);
        return new Evidence(busy > 0.9, text("the clients were in one slow statement %.0f%% of the time", 100 * busy));
    }

    /** Waits that overlap are one stall. */
    Evidence stalls() {
        int count = 0;
        double total = 0;
        double until = 0;
        for (Timed wait : log.lockWaits().stream()
                .filter(wait -> wait.end() <= seconds)
                .sorted(Comparator.comparingDouble(wait -> wait.end() - wait.seconds()))
                .toList()) {
            double from = wait.end() - wait.seconds();
            count += from > until ? 1 : 0;
            total += Math.max(0, wait.end() - Math.max(from, until));
            until = Math.max(until, wait.end());
        }
        return new Evidence(
                count >= 3 && total > 0.01 * seconds,
                text("clients waited for a lock %d times, for %.0f s in all", count, total));
    }

    Evidence failures() {
        long count = log.failures().stream()
                .filter(failure -> failure.message().contains(Fault.BROKEN_CONSTRAINT))
                .count();
        return new Evidence(count >= 10, text("refund.sql broke a constraint %,d times", count));
    }

    Evidence bloat(String relation) {
        long before = end.bytes(relation);
        long after = rebuilt.bytes(relation);
        return new Evidence(bloated(before, after, BLOATED_RELATION), shrinking(relation, before, after));
    }

    private List<Timed> delayed(double from, double to) {
        return log.statements().stream()
                .filter(statement -> statement.text().contains(Fault.DELAYED))
                .filter(statement -> statement.end() >= from && statement.end() < to)
                .toList();
    }

    private static double medianMillis(List<Timed> statements) {
        double[] sorted =
                statements.stream().mapToDouble(Timed::seconds).sorted().toArray();
        return sorted.length == 0 ? 0 : 1000 * sorted[sorted.length / 2];
    }

    private static boolean bloated(long before, long after, long least) {
        return before - after > Math.max(least, after);
    }

    private static String shrinking(String name, long before, long after) {
        return text("%s %.1f MB, rebuilt %.1f MB", name, (double) before / MB, (double) after / MB);
    }

    private static String text(String format, Object... arguments) {
        return String.format(Locale.ROOT, format, arguments);
    }
}
