package io.pgsoak.run.drivers;

import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One driver's part in one job: it renews its leases, hands in their ticks, and takes or gives up shares to even them out. */
final class JobSession implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(JobSession.class);

    private final long driver;
    private final String name;
    private final StoreClock clock;
    private final JobPreparer preparer;
    private final List<ShareRunner> shifts = new ArrayList<>();
    private volatile JobSpec orders;
    private boolean leaving;
    private String failure = "";
    private long failedAt;

    JobSession(DriverAgent.Dependencies means, long driver, StoreClock clock, JobSpec orders) {
        this.driver = driver;
        this.name = means.name();
        this.clock = clock;
        this.orders = orders;
        preparer = new JobPreparer(means, driver, () -> this.orders);
        preparer.start();
    }

    /** A JobSpec for another job or server, or none, ends it. */
    void follow(@Nullable JobSpec next) {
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
                        || clock.second() >= orders.commands().end()
                ? Optional.empty()
                : preparer.resources().map(resources -> orders.job());
    }

    /** A driver whose clients could not connect leaves the shares to the others for a while. */
    String trouble() {
        return clock.second() < failedAt + Leases.TERM.toSeconds() ? failure : preparer.trouble();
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
                && (orders.phase() == JobSpec.Phase.CONNECTING || orders.phase() == JobSpec.Phase.DRIVING)) {
            if (steady) {
                leases.expire(now, clock.second());
            }
            balance(preparer.resources().orElseThrow(), leases, leases.census(now));
        }
    }

    /** Has its shifts end. Their last ticks are handed in by the passes that follow. */
    @Override
    public void close() {
        leaving = true;
        preparer.close();
        shifts.forEach(ShareRunner::leave);
    }

    private void tend(ShareRunner shift, Leases leases) {
        boolean over = shift.isOver();
        if (!leases.renew(shift.token(), shift.isConnected()) && !shift.isLeaving()) {
            LOG.warn("The lease on {} has expired, so this driver gives it up.", shift);
            shift.leave();
        }
        for (ShareRunner.Post post = shift.posts().peek();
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

    private void balance(JobResources resources, Leases leases, Leases.Census census) {
        int shares = resources.config().scale().shares();
        int even = shares / Math.max(1, census.drivers());
        if (census.held() < shares && clock.second() + 2 < orders.commands().end()) {
            // What is left over goes to those that have fewest, one at a time.
            int wanted = Math.max(even - shifts.size(), shifts.size() <= census.fewest() ? 1 : 0);
            for (int claim = 0; claim < wanted; claim++) {
                leases.claim(shares, driver, name, clock.second() - 1).ifPresent(grant -> {
                    ShareRunner shift = new ShareRunner(resources, grant, clock, () -> orders, driver);
                    shifts.add(shift);
                    shift.start();
                    LOG.info("Took {}.", shift);
                });
            }
        } else if (census.held() == shares
                && shifts.size() >= census.fewest() + 2
                && shifts.stream().noneMatch(ShareRunner::isLeaving)) {
            shifts.get(shifts.size() - 1).leave();
        }
    }
}
