package io.pgsoak.run.drivers;

import io.pgsoak.config.Config;
import io.pgsoak.load.Dataset;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.Threads;
import io.pgsoak.postgres.Database;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets a driver ready for a job, on a thread of its own: it helps to load the data, and then assembles the kit. */
final class JobPreparer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(JobPreparer.class);
    private static final Duration RETRY = Duration.ofMillis(500);

    private final DriverAgent.Dependencies means;
    private final long driver;
    private final Supplier<JobSpec> spec;
    private final Thread thread = Threads.create("job-preparer", this::work);
    private volatile @Nullable JobResources resources;
    private volatile String trouble = "";
    private volatile boolean closed;

    JobPreparer(DriverAgent.Dependencies means, long driver, Supplier<JobSpec> spec) {
        this.means = means;
        this.driver = driver;
        this.spec = spec;
    }

    void start() {
        thread.start();
    }

    Optional<JobResources> resources() {
        return Optional.ofNullable(resources);
    }

    /** What keeps it from being ready; empty if nothing does. */
    String trouble() {
        return trouble;
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }

    private void work() {
        try {
            while (!closed && !attempt(spec.get())) {
                Thread.sleep((trouble.isEmpty() ? RETRY : Leases.TERM).toMillis());
            }
        } catch (InterruptedException e) {
            LOG.debug("The job ended before this driver was ready.", e);
        }
    }

    private boolean attempt(JobSpec present) throws InterruptedException {
        try {
            Config config = JobResources.configure(means.config(), present);
            Database target = means.target().get();
            Workload workload = means.workloads().apply(config);
            if (present.phase() == JobSpec.Phase.LOADING) {
                new Dataset(
                                target.tagged(SessionTags.ofDriver(driver)),
                                config.target().schema(),
                                workload)
                        .help(present.seed()).stream()
                                .filter(steps -> steps > 0)
                                .forEach(steps ->
                                        LOG.info("Helped to load the data, with {}.", Format.count(steps, "step")));
            } else {
                resources = JobResources.assemble(config, present, target, workload);
            }
            trouble = "";
        } catch (RuntimeException e) {
            String now = describe(e);
            if (!now.equals(trouble) && !closed) {
                LOG.warn(now);
            }
            trouble = now;
        }
        return resources != null;
    }

    /** A bug is reported like any other trouble, so that the daemon's log shows it too. */
    static String describe(RuntimeException error) {
        LOG.debug("The trouble in full:", error);
        return error instanceof SoakException known
                ? (known.problem() + " " + known.hint()).strip()
                : "This is a bug in pgsoak: " + error.getClass().getName() + ".";
    }
}
