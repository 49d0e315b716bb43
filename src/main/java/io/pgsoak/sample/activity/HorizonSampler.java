package io.pgsoak.sample.activity;

import io.pgsoak.model.Event;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.fact.Holders;
import io.pgsoak.sample.PositionTimes;
import io.pgsoak.sample.Probe;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Row;
import io.pgsoak.sample.Sampler;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What keeps vacuum from removing dead rows: the oldest session, prepared transaction, slot and standby. */
public final class HorizonSampler implements Sampler {
    /** A holder is named on the timeline once it has held for this long while other transactions went by. */
    private static final Duration NOTABLE = Duration.ofSeconds(10);

    /** Autovacuum analyzes every busy table again and again, which is news only if it takes this long. */
    private static final Duration NOTABLE_ANALYZE = Duration.ofMinutes(1);

    private final PositionTimes nextXids = new PositionTimes();
    private final Set<Holders.Kind> announced = EnumSet.noneOf(Holders.Kind.class);

    @Override
    public String name() {
        return "horizon";
    }

    @Override
    public void read(Probe probe, Readings readings) {
        List<Row> rows = probe.rows("horizon");
        long next = probe.row("next_xid").whole("next_xid");
        Instant now = readings.now();
        nextXids.add(next, now);
        // The horizon is at least as old as the first sample by which its id had been given out. That also covers
        // long transactions that relieve each other.
        List<Holders.Holder> holders = rows.stream()
                .map(row -> holder(row, nextXids.since(next - row.whole("age"), now)))
                .toList();
        for (Holders.Kind kind : Holders.Kind.values()) {
            Holders.Holder holder = holders.stream()
                    .filter(one -> one.kind() == kind && one.scope() == Holders.Scope.DATABASE)
                    .findFirst()
                    .orElse(null);
            Duration held = holder == null ? Duration.ZERO : holder.held();
            readings.add(Metric.HORIZON_AGE_XIDS.of(kind.label()), holder == null ? 0 : holder.ageXids());
            readings.add(Metric.HORIZON_HELD_SECONDS.of(kind.label()), held.toSeconds());
            if (holder == null || held.compareTo(NOTABLE) < 0) {
                announced.remove(kind);
            } else if (!isRoutine(holder) && announced.add(kind)) {
                readings.event(new Event(
                        Event.Kind.HORIZON_HELD,
                        now.minus(held),
                        null,
                        kind.label(),
                        holder.who() + " has kept vacuum back for " + Words.duration(held) + ", by "
                                + Words.count(holder.ageXids(), "transaction") + ".",
                        Map.of("ageXids", (double) holder.ageXids())));
            }
        }
        readings.fact(new Holders(holders));
    }

    private static Holders.Holder holder(Row row, Duration held) {
        return new Holders.Holder(
                Labelled.parse(Holders.Kind.class, row.text("holder")),
                Labelled.parse(Holders.Scope.class, row.text("scope")),
                row.text("name"),
                row.text("who"),
                row.text("handle"),
                Labelled.parse(Holders.Doing.class, row.text("doing")),
                row.text("analyzed"),
                row.whole("age"),
                held);
    }

    private static boolean isRoutine(Holders.Holder holder) {
        return holder.doing() == Holders.Doing.AUTOANALYZE && holder.held().compareTo(NOTABLE_ANALYZE) < 0;
    }
}
