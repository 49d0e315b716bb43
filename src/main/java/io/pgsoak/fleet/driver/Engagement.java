package io.pgsoak.fleet.driver;

import io.pgsoak.fleet.Leases;
import io.pgsoak.fleet.Orders;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One driver's part in one job: it renews its leases, hands in their ticks, and takes or gives up shares to even them out. */
final class Engagement implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Engagement.class);

    private final long driver;
    private final String name;
    private final RunClock clock;
    private final Outfitter outfitter;
    private final List<Shift> shifts = new ArrayList<>();
    private volatile Orders orders;
    private boolean leaving;
    private String failure = "";
    private long failedAt;

    Engagement(Hand.Means means, long driver, RunClock clock, Orders orders) {
        this.driver = driver;
        this.name = means.name();
        this.clock = clock;
        this.orders = orders;
        outfitter = new Outfitter(means, driver, () -> this.orders);
        outfitter.start();
    }

    /** Orders for another job or server, or none, end it. */
    void follow(@Nullable Orders next) {
        if (next == null || next.job() != orders.job() || !next.target().equals(orders.target())) {
            close();
        } else {
            orders = next;
        }
    }

    /** The job, while it can take shares of it. */
    Optional<Long> fitFor() {
        return leaving
                        || !trouble().isEmpty()
                        || clock.second() >= orders.steering().end()
                ? Optional.empty()
                : outfitter.kit().map(kit -> orders.job());
    }

    /** A driver whose clients could not connect leaves the shares to the others for a while. */
    String trouble() {
        return clock.second() < failedAt + Leases.TERM.toSeconds() ? failure : outfitter.trouble();
    }

    int shares() {
        return shifts.size();
    }

    boolean isOver() {
        return leaving && shifts.isEmpty();
    }

    /** Takes the store's time, and whether this driver has been in touch for long enough to blame others for their silence. */
    void pass(Handle store, OffsetDateTime now, boolean steady) {
        Leases leases = new Leases(store, orders.job());
        List.copyOf(shifts).forEach(shift -> tend(shift, leases));
        if (fitFor().isPresent()
                && (orders.phase() == Orders.Phase.CONNECTING || orders.phase() == Orders.Phase.DRIVING)) {
            if (steady) {
                leases.expire(now, clock.second());
            }
            balance(outfitter.kit().orElseThrow(), leases, leases.census(now));
        }
    }

    /** Has its shifts end. Their last ticks are handed in by the passes that follow. */
    @Override
    public void close() {
        leaving = true;
        outfitter.close();
        shifts.forEach(Shift::leave);
    }

    private void tend(Shift shift, Leases leases) {
        boolean over = shift.isOver();
        if (!leases.renew(shift.token(), shift.isConnected()) && !shift.isLeaving()) {
            LOG.warn("The lease on {} has expired, so this driver gives it up.", shift);
            shift.leave();
        }
        for (Shift.Post post = shift.posts().peek();
                post != null;
                post = shift.posts().peek()) {
            leases.post(shift.token(), post.second(), post.report());
            shift.posts().remove();
        }
        if (over) {
            leases.giveBack(shift.token());
            shifts.remove(shift);
            LOG.info("Gave back {}.", shift);
            if (!shift.trouble().isEmpty()) {
                failure = shift.trouble();
                failedAt = clock.second();
            }
        }
    }

    private void balance(Kit kit, Leases leases, Leases.Census census) {
        int shares = kit.config().scale().shares();
        int even = shares / Math.max(1, census.drivers());
        if (census.held() < shares && clock.second() + 2 < orders.steering().end()) {
            // What is left over goes to those that have fewest, one at a time.
            int wanted = Math.max(even - shifts.size(), shifts.size() <= census.fewest() ? 1 : 0);
            for (int claim = 0; claim < wanted; claim++) {
                leases.claim(shares, driver, name, clock.second() - 1).ifPresent(grant -> {
                    Shift shift = new Shift(kit, grant, clock, () -> orders, driver);
                    shifts.add(shift);
                    shift.start();
                    LOG.info("Took {}.", shift);
                });
            }
        } else if (census.held() == shares
                && shifts.size() >= census.fewest() + 2
                && shifts.stream().noneMatch(Shift::isLeaving)) {
            shifts.get(shifts.size() - 1).leave();
        }
    }
}
