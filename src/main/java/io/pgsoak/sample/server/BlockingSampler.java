package io.pgsoak.sample.server;

import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sessions that have waited for a lock for over a second, and the chains that lead to whoever holds it. */
final class BlockingSampler extends Sampler {
    private static final int MAX_CHAIN_SHOWN = 6;

    private final RowQueues rowQueues = new RowQueues();
    private Set<String> announced = Set.of();

    BlockingSampler() {
        super("blocking", EVERY_SECOND);
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        // Asking who blocks whom takes all of the lock manager's locks, so it is done only when there is cause.
        QueryRow counts = connection.row("blocked");
        long blocked = counts.whole("sessions");
        rowQueues.read(counts.whole("for_rows") > 0, connection, readings);
        readings.add(Metric.SESSIONS_BLOCKED.of(), blocked);
        List<QueryRow> waiting = blocked == 0 ? List.of() : connection.rows("blocking");
        Map<Long, QueryRow> byPid = waiting.stream().collect(Collectors.toMap(row -> row.whole("pid"), row -> row));
        Map<String, List<List<QueryRow>>> byRoot = waiting.stream()
                .map(row -> chain(row, byPid))
                .collect(Collectors.groupingBy(
                        chain -> chain.get(chain.size() - 1).text("blocker_name")));
        byRoot.forEach((root, chains) -> {
            if (!announced.contains(root)) {
                readings.event(event(root, chains, readings.now()));
            }
        });
        announced = byRoot.keySet();
    }

    /** From a waiting session through those that it waits for, up to the last that waits itself. */
    private static List<QueryRow> chain(QueryRow first, Map<Long, QueryRow> waiting) {
        List<QueryRow> chain = new ArrayList<>();
        for (QueryRow link = first; link != null && !chain.contains(link); link = waiting.get(link.whole("blocker"))) {
            chain.add(link);
        }
        return chain;
    }

    private static Event event(String root, List<List<QueryRow>> chains, Instant now) {
        List<QueryRow> longest = Collections.max(chains, Comparator.comparingInt(List::size));
        QueryRow last = longest.get(longest.size() - 1);
        String path = longest.stream()
                .skip(Math.max(0, longest.size() - MAX_CHAIN_SHOWN))
                .map(link -> link.text("pid") + " -> ")
                .collect(Collectors.joining());
        String table = last.text("relation");
        String lock = last.text("lock");
        String held = table.isEmpty()
                ? "a lock of the type " + lock
                : (lock.equals("relation") ? "a lock on " : "a row of ") + table;
        String state = last.text("blocker_state");
        String text = root + (state.isEmpty() ? "" : ", " + state + ",") + " blocks "
                + Format.count(chains.size(), "session") + " with " + held + ". The longest chain is " + path
                + last.text("blocker") + ". " + SessionDetails.of(last);
        Map<String, Double> figures = new HashMap<>(
                Map.of("sessions", (double) chains.size(), "chainLength", (double) longest.size(), "pid", (double)
                        last.whole("blocker")));
        Stream.of(Event.FREEZING, Event.TRUNCATING).filter(last::is).forEach(doing -> figures.put(doing, 1.0));
        return new Event(Event.Kind.BLOCKING, now, null, root, text.strip(), figures);
    }
}
