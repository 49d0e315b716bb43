package io.pgsoak.sample;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** What sampling itself does on the server, so that its cost can be shown and its transactions left out. */
public final class SamplingOverhead {
    private final AtomicLong transactions = new AtomicLong();
    private final Set<Long> backends = ConcurrentHashMap.newKeySet();

    public long transactions() {
        return transactions.get();
    }

    /** The process ids of the samplers' backends. */
    public Set<Long> backends() {
        return Set.copyOf(backends);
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
