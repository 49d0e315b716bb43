package io.pgsoak.load.workload;

import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * For each of a workload's counters, the highest value that a commit was seen to take.
 * A server that shows less afterwards has lost commits.
 */
public final class CounterLedger extends CommitLedger {

    private final AtomicLongArray highest;
    private final String query;

    /** Takes a query for each counter's index and the last value that was taken from it. */
    public CounterLedger(int counters, String query) {
        this.highest = new AtomicLongArray(counters);
        this.query = query;
    }

    @Override
    public boolean isKept() {
        return highest.length() > 0;
    }

    /** To be read before a transaction is sent. */
    public long highest(int counter) {
        return highest.get(counter);
    }

    /**
     * Notes a commit. One that takes a value which had been acknowledged before it was sent proves a loss, even if no
     * client has noticed an outage.
     */
    public void acknowledge(int counter, long highestWhenSent, long value) {
        if (value > highestWhenSent || !fallBack(counter, highestWhenSent, value - 1)) {
            highest.accumulateAndGet(counter, value, Math::max);
        } else {
            highest.compareAndSet(counter, value - 1, value);
        }
    }

    @Override
    public void compare(Statement statement) throws SQLException {
        // Read first: what is acknowledged later need not be in the query's snapshot.
        long[] before = new long[highest.length()];
        Arrays.setAll(before, highest::get);
        try (ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                int counter = rows.getInt(1);
                if (counter >= 0 && counter < before.length && rows.getLong(2) < before[counter]) {
                    fallBack(counter, before[counter], rows.getLong(2));
                }
            }
        }
    }

    @Override
    public byte[] save() {
        ByteBuffer saved = ByteBuffer.allocate(highest.length() * Long.BYTES);
        IntStream.range(0, highest.length()).forEach(counter -> saved.putLong(highest.get(counter)));
        return saved.array();
    }

    @Override
    public void restore(byte[] saved) {
        ByteBuffer values = ByteBuffer.wrap(saved);
        for (int counter = 0; counter < highest.length() && values.remaining() >= Long.BYTES; counter++) {
            highest.set(counter, values.getLong());
        }
    }

    /** Of several threads that find the same loss, one counts it. */
    private synchronized boolean fallBack(int counter, long acknowledged, long left) {
        boolean first = highest.compareAndSet(counter, acknowledged, left);
        if (first) {
            lose(acknowledged - left);
        }
        return first;
    }
}
