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
    private final List<ShareRunner> runners = new ArrayList<>();
    private volatile JobSpec spec;
    private boolean leaving;
    private String failure = "";
    private long failedAt;

    JobSession(DriverAgent.Dependencies means, long driver, StoreClock clock, JobSpec spec) {
        this.driver = driver;
        this.name = means.name();
        this.clock = clock;
        this.spec = spec;
        preparer = new JobPreparer(means, driver, () -> this.spec);
        preparer.start();
    }

    /** A JobSpec for another job or server, or none, ends it. */
    void follow(@Nullable JobSpec next) {
        if (next == null || next.job() != spec.job() || !next.target().equals(spec.target())) {
            close();
        } else {
            spec = next;
        }
    }

    /** The job, while it can take shares of it. */
    Optional<Long> fitFor() {
        return leaving
                        || !trouble().isEmpty()
                        || clock.second() >= spec.commands().end()
                ? Optional.empty()
                : preparer.resources().map(resources -> spec.job());
    }

    /** A driver whose clients could not connect leaves the shares to the others for a while. */
    String trouble() {
        return clock.second() < failedAt + Leases.TERM.toSeconds() ? failure : preparer.trouble();
    }

    int shares() {
        return runners.size();
    }

    boolean isOver() {
        return leaving && runners.isEmpty();
    }

    /** Takes the store's time, and whether this driver has been in touch for long enough to blame others for their silence. */
    void pass(Handle store, OffsetDateTime now, boolean steady) {
        Leases leases = new Leases(store, spec.job());
        List.copyOf(runners).forEach(runner -> tend(runner, leases));
        if (fitFor().isPresent()
                && (spec.phase() == JobSpec.Phase.CONNECTING || spec.phase() == JobSpec.Phase.DRIVING)) {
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
        runners.forEach(ShareRunner::leave);
    }

    private void tend(ShareRunner runner, Leases leases) {
        boolean over = runner.isOver();
        if (!leases.renew(runner.token(), runner.isConnected()) && !runner.isLeaving()) {
            LOG.warn("The lease on {} has expired, so this driver gives it up.", runner);
            runner.leave();
        }
        for (ShareRunner.Post post = runner.posts().peek();
                post != null;
                post = runner.posts().peek()) {
            leases.post(runner.token(), post.second(), post.report());
            runner.posts().remove();
        }
        if (over) {
            leases.giveBack(runner.token());
            runners.remove(runner);
            LOG.info("Gave back {}.", runner);
            if (!runner.trouble().isEmpty()) {
                failure = runner.trouble();
                failedAt = clock.second();
            }
        }
    }

    private void balance(JobResources resources, Leases leases, Leases.Census census) {
        int shares = resources.config().scale().shares();
        int even = shares / Math.max(1, census.drivers());
        if (census.held() < shares && clock.second() + 2 < spec.commands().end()) {
            // What is left over goes to those that have fewest, one at a time.
            int wanted = Math.max(even - runners.size(), runners.size() <= census.fewest() ? 1 : 0);
            for (int claim = 0; claim < wanted; claim++) {
                leases.claim(shares, driver, name, clock.second() - 1).ifPresent(grant -> {
                    ShareRunner runner = new ShareRunner(resources, grant, clock, () -> spec, driver);
                    runners.add(runner);
                    runner.start();
                    LOG.info("Took {}.", runner);
                });
            }
        } else if (census.held() == shares
                && runners.size() >= census.fewest() + 2
                && runners.stream().noneMatch(ShareRunner::isLeaving)) {
            runners.get(runners.size() - 1).leave();
        }
    }
}
