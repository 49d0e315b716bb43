package io.pgsoak.capture.source;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.pgsoak.capture.sql.Tokens;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What looks at {@code pg_stat_activity} show of transactions. A statement that an idle session ran last stood alone, and one
 * that a session which is idle in a transaction ran last did not. Of each text only its names and keywords are kept.
 */
public final class SessionEvidence {
    private static final int MAX_ENTRIES = 50_000;

    record Session(int pid, String state, String transaction, String began, String query) {}

    private record Open(String transaction, Set<String> shapes) {}

    private final Multiset<String> alone = HashMultiset.create();
    private final Multiset<String> inBlock = HashMultiset.create();
    private final Set<Set<String>> together = new HashSet<>();
    private final Map<Integer, Open> open = new HashMap<>();
    private Set<List<Object>> counted = Set.of();
    private int mostAtOnce;

    /** Returns whether a transaction is open, whose next statement another look may catch. */
    boolean add(List<Session> sessions) {
        Set<List<Object>> present = new HashSet<>();
        List<Session> busy = sessions.stream()
                .filter(session -> !session.transaction.isEmpty())
                .toList();
        mostAtOnce = Math.max(mostAtOnce, busy.size());
        open.keySet().retainAll(busy.stream().map(Session::pid).collect(Collectors.toSet()));
        for (Session session : sessions) {
            List<Object> look = List.of(session.pid, session.began, session.state);
            present.add(look);
            if (!counted.contains(look)
                    && alone.elementSet().size() + inBlock.elementSet().size() + together.size() < MAX_ENTRIES) {
                count(session, Tokens.of(session.query).shape());
            }
        }
        counted = present;
        return !busy.isEmpty();
    }

    private void count(Session session, String shape) {
        if (session.state.equals("idle")) {
            alone.add(shape);
        } else if (session.state.startsWith("idle in")) {
            inBlock.add(shape);
        }
        if (!session.transaction.isEmpty()) {
            Open same = open.compute(
                    session.pid,
                    (pid, last) -> last != null && last.transaction.equals(session.transaction)
                            ? last
                            : new Open(session.transaction, new HashSet<>()));
            if (same.shapes.add(shape)) {
                same.shapes.stream()
                        .filter(other -> !other.equals(shape))
                        .forEach(other -> together.add(Set.of(shape, other)));
            }
        }
    }

    /** Empty if it was never seen. An idle session is far easier to catch, so a few looks at an open one outweigh it. */
    public Optional<Boolean> standsAlone(String shape) {
        return alone.count(shape) + inBlock.count(shape) == 0
                ? Optional.empty()
                : Optional.of(alone.count(shape) > 3 * inBlock.count(shape));
    }

    public boolean seenTogether(String one, String other) {
        return !one.equals(other) && together.contains(Set.of(one, other));
    }

    /** The most transactions that were seen open. */
    public int mostAtOnce() {
        return mostAtOnce;
    }
}
