package io.pgsoak.sample;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.pgsoak.model.Input;
import io.pgsoak.model.Sample;
import io.pgsoak.model.Words;
import io.pgsoak.pg.Database;
import io.pgsoak.pg.Failures;
import io.pgsoak.pg.SqlStates;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the samplers on a few threads, each with a connection of its own. A slow sampler backs off, and delays no other. */
public final class Sampling implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Sampling.class);
    private static final int SHARED_THREADS = 2;
    private static final int LONGEST_BACKOFF = 32;
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    /** The connections that sampling needs. */
    public static final int CONNECTIONS = SHARED_THREADS + 1;

    private final Supplier<Instant> clock;
    private final Consumer<Input> sink;
    private final ScheduledThreadPoolExecutor shared;
    private final ScheduledThreadPoolExecutor pulse;
    private final List<Job> jobs = new ArrayList<>();
    private final Map<Thread, Probe> probes = new ConcurrentHashMap<>();
    private final Supplier<Probe> newProbe;

    public Sampling(
            Database database, String schema, Duration interval, Supplier<Instant> clock, Consumer<Input> sink) {
        this.clock = clock;
        this.sink = sink;
        newProbe = () -> new Probe(database, schema);
        shared = executor(SHARED_THREADS, "sampler-%d");
        pulse = executor(1, "pulse-%d");
        Sampler.all().forEach(sampler -> jobs.add(new Job(sampler, shared, interval, LONGEST_BACKOFF)));
        jobs.add(new Job(new PulseSampler(), pulse, Duration.ofSeconds(1), 1));
    }

    /** Runs every sampler now and waits for them, for the values at the very start and end of a run. */
    public void sampleNow() throws InterruptedException {
        CountDownLatch done = new CountDownLatch(jobs.size());
        for (Job job : jobs) {
            job.executor.execute(() -> {
                job.sample();
                done.countDown();
            });
        }
        if (!done.await(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
            LOG.warn("Some samplers have not answered in {}.", Words.duration(PATIENCE));
        }
    }

    /** Starts the timers. */
    public void start() {
        jobs.forEach(job -> job.schedule(job.interval.toNanos()));
    }

    @Override
    public void close() {
        shared.shutdownNow();
        pulse.shutdownNow();
    }

    private ScheduledThreadPoolExecutor executor(int threads, String names) {
        ThreadFactory closingProbe = work -> new Thread(() -> {
            try (Probe probe = newProbe.get()) {
                probes.put(Thread.currentThread(), probe);
                work.run();
            }
        });
        return new ScheduledThreadPoolExecutor(
                threads,
                new ThreadFactoryBuilder()
                        .setThreadFactory(closingProbe)
                        .setNameFormat(names)
                        .setDaemon(true)
                        .build(),
                new java.util.concurrent.ThreadPoolExecutor.DiscardPolicy());
    }

    /** One sampler on its timer. */
    private final class Job {
        private final Sampler sampler;
        private final ScheduledExecutorService executor;
        private final Duration interval;
        private final int longestBackoff;
        private int backoff = 1;
        private String lastComplaint = "";

        Job(Sampler sampler, ScheduledExecutorService executor, Duration interval, int longestBackoff) {
            this.sampler = sampler;
            this.executor = executor;
            this.interval = interval;
            this.longestBackoff = longestBackoff;
        }

        @SuppressWarnings("FutureReturnValueIgnored") // sample() deals with its own errors.
        void schedule(long delayNanos) {
            executor.schedule(
                    () -> {
                        long began = System.nanoTime();
                        sample();
                        long took = System.nanoTime() - began;
                        backoff = took > interval.toNanos() / 2 ? Math.min(longestBackoff, 2 * backoff) : 1;
                        schedule(Math.max(interval.toNanos() / 2, backoff * interval.toNanos() - took));
                    },
                    delayNanos,
                    TimeUnit.NANOSECONDS);
        }

        synchronized void sample() {
            Readings readings = new Readings();
            try {
                sampler.read(requireNonNull(probes.get(Thread.currentThread())), readings);
                lastComplaint = "";
            } catch (RuntimeException e) {
                complain(e);
            }
            Sample sample = readings.toSample(sampler.name(), clock.get());
            if (!sample.readings().isEmpty()) {
                sink.accept(sample);
            }
        }

        /** Once for each new trouble. A lost connection is for the pulse alone to report. */
        private void complain(RuntimeException error) {
            String complaint = Failures.describe(error);
            if (!complaint.equals(lastComplaint) && (executor == pulse || !SqlStates.isConnectionLoss(error))) {
                LOG.warn(
                        "{}: {}.",
                        executor == pulse ? "The server does not answer" : "The " + sampler.name() + " sampler failed",
                        complaint);
            }
            lastComplaint = complaint;
        }
    }
}
