package io.pgsoak.run.drivers;

import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the comings and goings of leases under load into events. */
final class LeaseEvents {
    /** A share that was given back is no loss, unless nobody takes it for this long. */
    private static final Duration MAX_UNCLAIMED = Duration.ofSeconds(10);

    private final int shares;
    private final Consumer<? super Event> sink;
    private @Nullable Set<Long> known;
    private @Nullable Instant unclaimedSince;
    private boolean unclaimedReported;

    LeaseEvents(int shares, Consumer<? super Event> sink) {
        this.shares = shares;
        this.sink = sink;
    }

    void lost(List<Leases.Held> expired, Instant now) {
        byDriver(expired.stream().filter(Leases.Held::connected)).forEach((driver, theirs) -> {
            sink.accept(Event.of(
                    Event.Kind.DRIVER_LOST,
                    now,
                    driver,
                    "The driver " + driver + " has fallen silent. It had " + theirs + "."));
            unclaimedReported = true;
        });
    }

    /** Takes the leases whose clients have connected. */
    void present(List<Leases.Held> driven, Instant now) {
        Set<Long> before = known;
        known = driven.stream().map(Leases.Held::token).collect(Collectors.toSet());
        if (before != null) {
            byDriver(driven.stream().filter(lease -> !before.contains(lease.token())))
                    .forEach((driver, theirs) -> sink.accept(Event.of(
                            Event.Kind.SHARE_TAKEN,
                            now,
                            driver,
                            "The driver " + driver + " has taken over " + theirs + ".")));
        }
        if (driven.size() == shares) {
            unclaimedSince = null;
            unclaimedReported = false;
        } else if (unclaimedSince == null) {
            unclaimedSince = now;
        } else if (!unclaimedReported && now.isAfter(unclaimedSince.plus(MAX_UNCLAIMED))) {
            sink.accept(Event.of(
                    Event.Kind.DRIVER_LOST,
                    now,
                    "drivers",
                    "No driver has taken " + inWords(shares - driven.size()) + " for " + Format.duration(MAX_UNCLAIMED)
                            + "."));
            unclaimedReported = true;
        }
    }

    private Map<String, String> byDriver(Stream<Leases.Held> leases) {
        return leases.collect(Collectors.groupingBy(
                lease -> Format.oneLine(lease.driver()),
                TreeMap::new,
                Collectors.collectingAndThen(Collectors.counting(), this::inWords)));
    }

    private String inWords(long some) {
        return some + " of " + Format.count(shares, "share");
    }
}
