package io.pgsoak.sample;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Failures;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the samplers on a few threads, each with a connection of its own. A slow sampler backs off, and delays no other.
 */
public final class SamplerScheduler implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SamplerScheduler.class);
    private static final int SHARED_THREADS = 3;
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    private final List<Sampler> samplers;
    private final Supplier<SamplerConnection> newConnection;
    private final Map<Thread, SamplerConnection> connections = new ConcurrentHashMap<>();
    private final Map<SamplerJob, ScheduledExecutorService> jobs = new LinkedHashMap<>();
    private final List<SamplerJob> regular = new ArrayList<>();
    private final ScheduledExecutorService shared;
    private volatile boolean timersRun = true;

    /** Takes the schema whose tables are watched; an empty one stands for all. */
    public SamplerScheduler(
            Database database,
            String schema,
            List<Sampler> samplers,
            Duration interval,
            Supplier<Instant> clock,
            Consumer<EngineInput> sink) {
        this(database, schema, samplers, interval, clock, sink, SHARED_THREADS, 0);
    }

    /**
     * For one of many servers, which takes its turns some seconds after the target. A slow sampler then delays the others,
     * but for those that run alone.
     */
    public static SamplerScheduler onOneThread(
            Database database,
            String schema,
            List<Sampler> samplers,
            Duration interval,
            int shiftSeconds,
            Supplier<Instant> clock,
            Consumer<EngineInput> sink) {
        return new SamplerScheduler(database, schema, samplers, interval, clock, sink, 1, shiftSeconds);
    }

    private SamplerScheduler(
            Database database,
            String schema,
            List<Sampler> samplers,
            Duration interval,
            Supplier<Instant> clock,
            Consumer<EngineInput> sink,
            int threads,
            int shiftSeconds) {
        this.samplers = List.copyOf(samplers);
        SamplingOverhead overhead = new SamplingOverhead();
        newConnection = () -> new SamplerConnection(database, schema, overhead);
        shared = executor(threads, "sampler-%d");
        Set<String> saidUnavailable = ConcurrentHashMap.newKeySet();
        for (Sampler sampler : samplers) {
            SamplerJob job = new SamplerJob(sampler, sampler.every(interval), shiftSeconds, clock, input -> {
                if (!(input instanceof Event event && event.kind() == Event.Kind.UNAVAILABLE)
                        || saidUnavailable.add(event.subject())) {
                    sink.accept(input);
                }
            });
            if (!sampler.has(Sampler.Option.RUNS_ALONE)
                    && sampler.every(interval).equals(interval)) {
                regular.add(job);
            }
            jobs.put(
                    job,
                    sampler.has(Sampler.Option.RUNS_ALONE)
                            ? executor(1, "sampler-" + sampler.name().replace("%", "%%"))
                            : shared);
        }
    }

    /** The most connections that sampling with these would hold. */
    public static int connections(List<Sampler> samplers) {
        return SHARED_THREADS
                + (int) samplers.stream()
                        .filter(sampler -> sampler.has(Sampler.Option.RUNS_ALONE))
                        .count();
    }

    /** Settles and then runs every sampler, and waits for them, for the values at the very start of a run. */
    public void sampleFirst() throws InterruptedException {
        if (settle()) {
            sample(job -> true);
        }
    }

    /**
     * The same for the end of a run. Settling comes last here, since reading pages can write WAL that is not the
     * load's.
     */
    public void sampleLast() throws InterruptedException {
        timersRun = false;
        if (sample(job -> !job.settles()) && settle()) {
            sample(SamplerJob::settles);
        }
    }

    private boolean settle() throws InterruptedException {
        return await(List.of(shared.submit(() -> jobs.keySet().forEach(job -> job.settle(connection())))));
    }

    private boolean sample(Predicate<SamplerJob> which) throws InterruptedException {
        return await(jobs.entrySet().stream()
                .filter(job -> which.test(job.getKey()))
                .<Future<?>>map(job -> job.getValue().submit(() -> job.getKey().sample(connection())))
                .toList());
    }

    /** Does other work on a sampling connection, and waits for it. */
    public <T> T with(Function<SamplerConnection, T> work) throws InterruptedException {
        try {
            return shared.submit(() -> work.apply(connection())).get();
        } catch (ExecutionException e) {
            throw Failures.explain("Cannot read the server", e);
        }
    }

    /** Has the server's counters read out of turn, so that what follows can be told from what went before. It does not wait. */
    public void sampleNow() {
        regular.forEach(job -> shared.execute(() -> job.sample(connection())));
    }

    /** Starts the timers. */
    public void start() {
        jobs.forEach(this::schedule);
    }

    @Override
    public void close() {
        jobs.values().forEach(ExecutorService::shutdownNow);
        samplers.forEach(Sampler::close);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A job deals with its own errors.
    private void schedule(SamplerJob job, ScheduledExecutorService executor) {
        executor.schedule(
                () -> {
                    if (timersRun) {
                        job.sample(connection());
                        schedule(job, executor);
                    }
                },
                job.untilNextTurn().toNanos(),
                TimeUnit.NANOSECONDS);
    }

    private SamplerConnection connection() {
        return requireNonNull(connections.get(Thread.currentThread()));
    }

    private static boolean await(List<Future<?>> work) throws InterruptedException {
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        try {
            for (Future<?> future : work) {
                future.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            }
            return true;
        } catch (TimeoutException e) {
            LOG.warn("Some samplers have not answered in {}.", Format.duration(TIMEOUT));
            return false;
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    private ScheduledExecutorService executor(int threads, String names) {
        ThreadFactory closingConnection = work -> new Thread(() -> {
            try (SamplerConnection connection = newConnection.get()) {
                connections.put(Thread.currentThread(), connection);
                work.run();
            }
        });
        return new ScheduledThreadPoolExecutor(
                threads,
                new ThreadFactoryBuilder()
                        .setThreadFactory(closingConnection)
                        .setNameFormat(names)
                        .setDaemon(true)
                        .build(),
                new ThreadPoolExecutor.DiscardPolicy());
    }
}
