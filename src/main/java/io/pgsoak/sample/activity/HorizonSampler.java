package io.pgsoak.sample.activity;

import io.pgsoak.model.Event;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What keeps vacuum from removing dead rows: the oldest session, prepared transaction, slot and standby. */
public final class HorizonSampler implements Sampler {

    /** A holder is named on the timeline once it has held for this long while other transactions went by. */
    private static final Duration NOTABLE = Duration.ofSeconds(10);

    private record Hold(String xid, Instant since, boolean announced) {}

    private final Map<String, Hold> holds = new HashMap<>();

    @Override
    public String name() {
        return "horizon";
    }

    @Override
    public void read(Probe probe, Readings readings) {
        Map<String, Row> oldest =
                probe.rows("horizon").stream().collect(Collectors.toMap(row -> row.text("holder"), row -> row));
        Instant now = readings.now();
        List<Holders.Holder> holders = new ArrayList<>();
        for (Holders.Kind kind : Holders.Kind.values()) {
            String holder = kind.label();
            Row row = oldest.get(holder);
            // On an idle server the newest id is also the oldest, and nothing is being held back.
            Duration held = row == null || row.whole("age") == 0 ? release(holder) : hold(holder, row, now, readings);
            readings.add(Metric.HORIZON_AGE_XIDS.of(holder), row == null ? 0 : row.whole("age"));
            readings.add(Metric.HORIZON_HELD_SECONDS.of(holder), held.toSeconds());
            if (row != null) {
                holders.add(new Holders.Holder(
                        kind,
                        row.text("name"),
                        row.text("who"),
                        row.text("handle"),
                        row.is("idle"),
                        row.whole("age"),
                        held));
            }
        }
        readings.fact(new Holders(holders));
    }

    private Duration release(String holder) {
        holds.remove(holder);
        return Duration.ZERO;
    }

    private Duration hold(String holder, Row row, Instant now, Readings readings) {
        Hold hold = holds.get(holder);
        if (hold == null || !hold.xid.equals(row.text("xid"))) {
            hold = new Hold(row.text("xid"), now, false);
        }
        Duration held = Duration.between(hold.since, now);
        boolean notable = held.compareTo(NOTABLE) >= 0;
        if (notable && !hold.announced) {
            String text = row.text("who") + " has kept vacuum back for " + Words.duration(held) + ", by "
                    + Words.count(row.whole("age"), "transaction") + ".";
            readings.event(new Event(Event.Kind.HORIZON_HELD, hold.since, null, holder, text, Map.of("ageXids", (double)
                    row.whole("age"))));
        }
        holds.put(holder, new Hold(hold.xid, hold.since, notable));
        return held;
    }
}
