package io.pgsoak.sample;

import com.google.common.util.concurrent.AtomicLongMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** What sampling itself does on the server, so that its cost can be shown and its transactions and reads left out. */
public final class SamplingOverhead {
    private final AtomicLong transactions = new AtomicLong();
    private final Set<Long> backends = ConcurrentHashMap.newKeySet();

    private final Map<Long, AtomicLongMap<String>> reads = new ConcurrentHashMap<>();

    public long transactions() {
        return transactions.get();
    }

    /** The process ids of the samplers' backends. */
    public Set<Long> backends() {
        return Set.copyOf(backends);
    }

    /** By how much the samplers have raised one of a table's counters of reads. */
    public long reads(long table, String counter) {
        AtomicLongMap<String> counters = reads.get(table);
        return counters == null ? 0 : counters.get(counter);
    }

    void read(long table, QueryRow before, QueryRow after) {
        AtomicLongMap<String> counters = reads.computeIfAbsent(table, unused -> AtomicLongMap.create());
        after.columns().forEach(counter -> counters.addAndGet(counter, after.whole(counter) - before.whole(counter)));
    }

    void count(int more) {
        transactions.addAndGet(more);
    }

    void connected(long pid) {
        backends.add(pid);
    }

    void disconnected(long pid) {
        backends.remove(pid);
    }
}
