package io.pgsoak.sample.server;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Counters;
import io.pgsoak.model.RelationNames;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import io.pgsoak.sample.TrendInterval;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** How much is left of the sequences, of the tables' TOAST ids and of the multixact members. Those nearest to their end are named. */
final class CounterSampler extends Sampler {
    private static final double IDS_IN_32_BITS = 0x1p32;
    /** The server stops a segment of members short of the end. */
    private static final double MEMBERS_A_SEGMENT = 52_352;

    private static final int PLACES = 20;
    private static final double MAX_SECONDS_LEFT = Duration.ofDays(5 * 365).toSeconds();

    /** A counter's first reading and its last. */
    private record Seen(Counters.Counter counter, double firstLeft, Instant firstAt, double left, Instant at) {
        double secondsLeft() {
            return left <= 0
                    ? 0
                    : left * (double) Duration.between(firstAt, at).toMillis() / 1000 / Math.max(0, firstLeft - left);
        }
    }

    private final Map<String, Seen> seen = new HashMap<>();
    private final Sequences sequences = new Sequences();
    private Set<String> named = Set.of();

    private final TrendInterval every;

    CounterSampler(TrendInterval every) {
        super("counters", every);
        this.every = every;
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        readSequences(connection, readings);
        rest(every.restAfter(sequences.oids().size()));
        Set<String> present = new HashSet<>(sequences.oids());
        for (QueryRow row : connection.rows("toast_ids")) {
            String table = row.text("name");
            present.add(row.text("oid"));
            see(
                    row.text("oid"),
                    new Counters.Counter(
                            Cause.TOAST_IDS,
                            RelationNames.toastOf(table),
                            "The TOAST of " + table,
                            IDS_IN_32_BITS,
                            "",
                            ""),
                    IDS_IN_32_BITS - (double) row.whole("used"),
                    readings.now());
        }
        seen.keySet().retainAll(present);
        Map<String, Seen> nearest = nearest();
        named = nearest.keySet();
        List<Counters.Counter> counters = new ArrayList<>();
        for (Seen one : nearest.values()) {
            counters.add(one.counter);
            readings.add(one.counter.left(), one.left);
        }
        // Version 19 counts members in 64 bits.
        if (connection.major() < 19) {
            Counters.Counter members = new Counters.Counter(
                    Cause.MULTIXACT_MEMBERS, "server", "The space for multixact members", IDS_IN_32_BITS, "", "");
            counters.add(members);
            readings.add(
                    members.left(),
                    Math.max(
                            0,
                            IDS_IN_32_BITS
                                    - MEMBERS_A_SEGMENT
                                    - (double)
                                            connection.row("multixact_members").whole("used")));
        }
        readings.fact(new Counters(counters));
    }

    /** The named ones in each turn, and the others by turns. */
    private void readSequences(SamplerConnection connection, Readings readings) {
        Map<String, Long> values = sequences.values(named, connection, readings);
        BiConsumer<String, Long> see = (oid, value) -> sequences
                .counter(oid)
                .ifPresent(counter -> see(oid, counter, sequences.left(oid, value), readings.now()));
        values.forEach(see);
        // A column may have been widened since the whole catalog was read.
        Set<String> near = Sets.intersection(nearest().keySet(), values.keySet());
        sequences.readAgain(near, connection);
        Maps.filterKeys(values, near::contains).forEach(see);
    }

    private Map<String, Seen> nearest() {
        Set<SeriesKey> keys = new HashSet<>();
        return seen.entrySet().stream()
                .filter(entry -> entry.getValue().secondsLeft() < MAX_SECONDS_LEFT)
                .sorted(Comparator.comparingDouble(entry -> entry.getValue().secondsLeft()))
                .filter(entry -> keys.add(entry.getValue().counter.left()))
                .limit(PLACES)
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** One that has got room back begins anew. */
    private void see(String id, Counters.Counter counter, double left, Instant now) {
        seen.merge(
                id,
                new Seen(counter, left, now, left, now),
                (earlier, fresh) -> left > earlier.firstLeft
                        ? fresh
                        : new Seen(counter, earlier.firstLeft, earlier.firstAt, left, now));
    }
}
