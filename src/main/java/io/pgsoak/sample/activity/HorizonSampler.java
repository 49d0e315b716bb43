package io.pgsoak.sample.activity;

import io.pgsoak.model.Event;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.fact.Holders;
import io.pgsoak.sample.Probe;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Row;
import io.pgsoak.sample.Sampler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What keeps vacuum from removing dead rows: the oldest session, prepared transaction, slot and standby. */
public final class HorizonSampler implements Sampler {
    /** A holder is named on the timeline once it has held for this long while other transactions went by. */
    private static final Duration NOTABLE = Duration.ofSeconds(10);

    /** Autovacuum analyzes every busy table again and again, which is news only if it takes this long. */
    private static final Duration NOTABLE_ANALYZE = Duration.ofMinutes(1);

    private static final int MOST_MARKS = 2000;

    /** For some values of the next transaction id, when they were first seen. */
    private final NavigableMap<Long, Instant> marks = new TreeMap<>();

    private final Set<Holders.Kind> announced = EnumSet.noneOf(Holders.Kind.class);

    @Override
    public String name() {
        return "horizon";
    }

    @Override
    public void read(Probe probe, Readings readings) {
        Map<String, Row> oldest =
                probe.rows("horizon").stream().collect(Collectors.toMap(row -> row.text("holder"), row -> row));
        long next = probe.row("next_xid").whole("next_xid");
        Instant now = readings.now();
        mark(next, now);
        List<Holders.Holder> holders = new ArrayList<>();
        for (Holders.Kind kind : Holders.Kind.values()) {
            Row row = oldest.get(kind.label());
            long age = row == null ? 0 : row.whole("age");
            // The horizon is at least as old as the first sample by which its id had been given out. That also covers
            // long transactions that relieve each other.
            Instant since = Optional.ofNullable(marks.higherEntry(next - age))
                    .map(Map.Entry::getValue)
                    .orElse(now);
            Duration held = Duration.between(since, now);
            readings.add(Metric.HORIZON_AGE_XIDS.of(kind.label()), age);
            readings.add(Metric.HORIZON_HELD_SECONDS.of(kind.label()), held.toSeconds());
            if (row != null) {
                holders.add(new Holders.Holder(
                        kind,
                        row.text("name"),
                        row.text("who"),
                        row.text("handle"),
                        Labelled.parse(Holders.Doing.class, row.text("doing")),
                        row.text("analyzed"),
                        age,
                        held));
            }
            if (row == null || held.compareTo(NOTABLE) < 0) {
                announced.remove(kind);
            } else if (!isRoutine(row, held) && announced.add(kind)) {
                String text = row.text("who") + " has kept vacuum back for " + Words.duration(held) + ", by "
                        + Words.count(age, "transaction") + ".";
                readings.event(new Event(
                        Event.Kind.HORIZON_HELD, since, null, kind.label(), text, Map.of("ageXids", (double) age)));
            }
        }
        readings.fact(new Holders(holders));
    }

    private void mark(long next, Instant now) {
        // A standby that has taken over may never have got the last ids.
        marks.tailMap(next, false).clear();
        marks.putIfAbsent(next, now);
        if (marks.size() > MOST_MARKS) {
            List<Long> older = List.copyOf(marks.keySet()).subList(0, MOST_MARKS / 2);
            IntStream.range(0, older.size()).filter(i -> i % 4 == 1).forEach(i -> marks.remove(older.get(i)));
        }
    }

    private static boolean isRoutine(Row holder, Duration held) {
        return holder.text("doing").equals(Holders.Doing.AUTOANALYZE.label()) && held.compareTo(NOTABLE_ANALYZE) < 0;
    }
}
