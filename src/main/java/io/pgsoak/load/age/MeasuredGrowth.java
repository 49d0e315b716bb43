package io.pgsoak.load.age;

import io.pgsoak.model.Format;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** What two stretches of the replay show of each table, carried on over the transactions that are not replayed. */
final class MeasuredGrowth {
    /** Where inserts and deletes are equal but for chance, they differ by less than this many standard deviations. */
    private static final double CHANCE = 3;
    /** A queue that is purged in batches swings further, so it takes more to say that one which keeps few of its rows grows. */
    private static final double CHANCE_IN_BATCHES = 10;

    private static final double NEARLY_LEVEL = 0.1;
    /** A table whose pace falls to less than this share of what it was does not grow steadily. */
    private static final double STEADY = 0.5;

    private static final double BLOAT_GOES_ON = 0.7;
    private static final double BLOAT_THAT_MATTERS = 0.15;
    private static final long MIN_BYTES = 64 << 10;
    private static final long FEW_ROWS = 100;
    /** A few rows may fit into the pages that a table has, and many will not. */
    private static final long MIN_ROW_BYTES = 36;

    private final Census first;
    private final Census middle;
    private final Census last;
    private final long transactions;
    private final Map<TableRef, Long> growing = new LinkedHashMap<>();

    /** Takes the transactions that are not replayed. */
    MeasuredGrowth(Census first, Census middle, Census last, long transactions) {
        this.first = first;
        this.middle = middle;
        this.last = last;
        this.transactions = transactions;
        Map<TableRef, Census.Counts> late = last.since(middle);
        last.since(first).forEach((table, all) -> {
            if (all.live() > 0
                    && isBeyondChance(all)
                    && (all.live() < FEW_ROWS
                            || goesOn(all.live(), late.getOrDefault(table, all).live(), STEADY))) {
                growing.put(table, all.live());
            }
        });
    }

    Census first() {
        return first;
    }

    Census last() {
        return last;
    }

    /** How many times as long the rest is as what was measured. */
    double times() {
        return (double) transactions / (double) Math.max(1, last.transactions() - first.transactions());
    }

    /** The tables that grow steadily, with the rows that they gained. */
    Map<TableRef, Long> growing() {
        return growing;
    }

    double bytesToCome() {
        Map<TableRef, Long> before = first.bytesByRoot();
        Map<TableRef, Long> after = last.bytesByRoot();
        return times()
                * growing.entrySet().stream()
                        .mapToDouble(table -> Math.max(
                                MIN_ROW_BYTES * table.getValue(),
                                after.getOrDefault(table.getKey(), 0L) - before.getOrDefault(table.getKey(), 0L)))
                        .sum();
    }

    /** Tells of each table that changes in a way which nothing carries on. */
    void findDoubts(BiConsumer<TableRef, String> doubt) {
        Map<TableRef, Long> atFirst = first.bytesByRoot();
        Map<TableRef, Long> atMiddle = middle.bytesByRoot();
        Map<TableRef, Long> atLast = last.bytesByRoot();
        last.since(first).forEach((table, all) -> {
            if (growing.containsKey(table)) {
                return;
            }
            long bytes = atLast.getOrDefault(table, 0L);
            long grown = bytes - atFirst.getOrDefault(table, 0L);
            if (isBeyondChance(all) && Math.abs(all.live()) >= FEW_ROWS) {
                doubt.accept(
                        table,
                        (all.live() < 0 ? "It was losing rows" : "Its growth was slowing")
                                + ", so it has the rows that the replay left.");
            } else if ((double) all.live() > chance(all) && (double) all.live() * times() > (double) all.inserts()) {
                doubt.accept(table, "The replay was too short to tell whether it grows, so it was not grown.");
            } else if (goesOn(grown, bytes - atMiddle.getOrDefault(table, 0L), BLOAT_GOES_ON)
                    && grown > MIN_BYTES
                    && (double) grown * times() > BLOAT_THAT_MATTERS * (double) bytes) {
                doubt.accept(
                        table,
                        "It was still growing without gaining rows, by " + Format.bytes((double) grown)
                                + " in the replay, so it may have less bloat than it would.");
            }
        });
    }

    private boolean goesOn(long all, long late, double share) {
        double earlyPace = (double) (all - late) / (double) Math.max(1, middle.transactions() - first.transactions());
        double latePace = (double) late / (double) Math.max(1, last.transactions() - middle.transactions());
        return late > 0 && latePace >= share * earlyPace;
    }

    private static boolean isBeyondChance(Census.Counts counts) {
        double gained = Math.abs((double) counts.live());
        return gained
                > (gained < NEARLY_LEVEL * (double) counts.inserts() ? CHANCE_IN_BATCHES : CHANCE) * chance(counts);
    }

    /** One standard deviation of the difference between inserts and as many deletes. */
    private static double chance(Census.Counts counts) {
        return Math.sqrt(2 * (double) Math.max(0, counts.inserts() - counts.live()));
    }
}
