package io.pgsoak.sample.server;

import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Metric;
import io.pgsoak.model.XminHolders;
import io.pgsoak.sample.PositionTimes;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What keeps vacuum from removing dead rows: the oldest session, prepared transaction, slot and standby. */
final class HorizonSampler extends Sampler {
    /** A holder is named on the timeline once it has held for this long while other transactions went by. */
    private static final Duration NOTABLE = Duration.ofSeconds(10);

    /** Autovacuum analyzes every busy table again and again, which is news only if it takes this long. */
    private static final Duration NOTABLE_ANALYZE = Duration.ofMinutes(1);

    private final PositionTimes nextXids = new PositionTimes();
    private final Set<XminHolders.Kind> announced = EnumSet.noneOf(XminHolders.Kind.class);

    HorizonSampler() {
        super("horizon");
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        List<QueryRow> rows = connection.rows("horizon");
        long next = connection.row("next_xid").whole("next_xid");
        Instant now = readings.now();
        nextXids.add(next, now);
        // The horizon is at least as old as the first sample by which its id had been given out. That also covers
        // long transactions that relieve each other.
        List<XminHolders.Holder> holders = rows.stream()
                .map(row -> holder(row, nextXids.since(next - row.whole("age"), now)))
                .toList();
        for (XminHolders.Kind kind : XminHolders.Kind.values()) {
            XminHolders.Holder holder = holders.stream()
                    .filter(one -> one.kind() == kind && one.scope() == XminHolders.Scope.DATABASE)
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
                        holder.who() + " has kept vacuum back for " + Format.duration(held) + ", by "
                                + Format.count(holder.ageXids(), "transaction") + ".",
                        Map.of("ageXids", (double) holder.ageXids())));
            }
        }
        readings.fact(new XminHolders(holders));
    }

    private static XminHolders.Holder holder(QueryRow row, Duration held) {
        return new XminHolders.Holder(
                Labelled.parse(XminHolders.Kind.class, row.text("holder")),
                Labelled.parse(XminHolders.Scope.class, row.text("scope")),
                row.text("name"),
                row.text("who"),
                SessionDetails.of(row),
                row.text("handle"),
                Labelled.parse(XminHolders.Doing.class, row.text("doing")),
                row.text("analyzed"),
                row.whole("age"),
                held);
    }

    private static boolean isRoutine(XminHolders.Holder holder) {
        return holder.doing() == XminHolders.Doing.AUTOANALYZE && holder.held().compareTo(NOTABLE_ANALYZE) < 0;
    }
}
