package io.pgsoak.sample.statement;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.util.Set;

/** The waits that one sampler sees each second, kept by statement until the statements' sampler takes them. */
public final class StatementWaits {
    private Set<String> wanted = Set.of();
    private Multiset<SeriesKey> seconds = HashMultiset.create();

    /** Takes a wait as {@code TYPE:EVENT}. Only its type is kept, so that a statement has few series. */
    public synchronized void add(String statement, String wait, int sessions) {
        int colon = wait.indexOf(':');
        if (colon > 0 && wanted.contains(statement)) {
            seconds.add(Metric.STATEMENT_WAIT_SECONDS.of(statement, wait.substring(0, colon)), sessions);
        }
    }

    synchronized Multiset<SeriesKey> take(Set<String> wantedNext) {
        Multiset<SeriesKey> taken = seconds;
        seconds = HashMultiset.create();
        wanted = Set.copyOf(wantedNext);
        return taken;
    }
}
