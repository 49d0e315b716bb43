package io.pgsoak.run;

import io.pgsoak.config.Config;
import io.pgsoak.load.Dataset;
import io.pgsoak.load.Workloads;
import io.pgsoak.load.driver.LoadDriver;
import io.pgsoak.model.Latency;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Tick;
import io.pgsoak.os.Signals;
import io.pgsoak.postgres.Sql;
import io.pgsoak.postgres.server.PrivateServer;
import io.pgsoak.postgres.server.ServerFiles;
import io.pgsoak.run.datadir.DataDir;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/**
 * A load on a private server that runs in short slices. In between every process of the server is stopped, so that it can
 * put off no work into the time of another.
 */
public final class SlicedLoad implements AutoCloseable {
    private static final String PREWARM = """
            DO $$ BEGIN
                IF EXISTS (SELECT FROM pg_available_extensions WHERE name = 'pg_prewarm') THEN
                    CREATE EXTENSION IF NOT EXISTS pg_prewarm;
                    PERFORM pg_prewarm(oid) FROM pg_class WHERE relkind IN ('r', 'i', 't', 'm') AND oid >= 16384 AND relpersistence != 't'
                    ORDER BY relkind = 'i', relpages DESC;
                END IF;
            END $$""";
    private static final String WAL_POSITION = "SELECT (pg_current_wal_insert_lsn() - '0/0')::bigint";

    /** What its counted slices have done together. */
    public record Totals(
            String serverVersion,
            double seconds,
            long transactions,
            long errors,
            String lastError,
            double p50Millis,
            double p99Millis,
            double cpuSeconds,
            long walBytes) {
        public double tps() {
            return (double) transactions / seconds;
        }
    }

    private final Path directory;
    private final Target target;
    private final PrivateServer server;
    private final LoadDriver driver;
    private final Histogram latency = new Histogram(Latency.SIGNIFICANT_DIGITS);
    private List<ProcessHandle> stopped = List.of();
    private long nanos;
    private long transactions;
    private long errors;
    private String lastError = "";
    private double cpuBefore;
    private long walBefore;

    /** Starts the server of a data directory, which has the workload's data, and connects the clients. */
    public SlicedLoad(Config config, DataDir dataDir, long seed) throws InterruptedException {
        directory = dataDir.privateServer();
        target = Target.openQuietly(config, dataDir);
        server = target.privateServer().orElseThrow();
        LoadDriver connected = null;
        try {
            Dataset dataset = new Dataset(target.database(), config.target().schema(), Workloads.withData(config));
            Dataset.Ready data = dataset.prepare(seed, (stage, done) -> {});
            dataset.reset();
            target.database().ask("set-up", "Cannot read the data into memory", handle -> handle.execute(PREWARM));
            connected = new LoadDriver(
                    target.database(),
                    dataset.workload().mix(data.seed(), config.load().clients()),
                    config.load().withoutRampUp(),
                    seed);
            driver = connected;
            driver.connect();
            driver.start(System.nanoTime());
            hold();
        } catch (RuntimeException | InterruptedException e) {
            Optional.ofNullable(connected).ifPresent(LoadDriver::close);
            target.close();
            throw e;
        }
    }

    /** Runs the load for so long, and then waits for the transactions that are under way. That time counts too. */
    public void slice(Duration length) throws InterruptedException {
        thaw();
        long start = System.nanoTime();
        driver.release();
        TimeUnit.NANOSECONDS.sleep(length.toNanos());
        long end = hold();
        nanos += end - start;
        Tick.Driven tick = driver.tick(Instant.EPOCH);
        transactions += (long) tick.transactions();
        lastError = tick.lastError();
        for (Tick.Operation operation : tick.operations()) {
            errors += operation.errors();
            operation.response().addTo(latency);
        }
    }

    /** Forgets the slices so far, which were to warm it up. */
    public void beginCounting() throws InterruptedException {
        latency.reset();
        nanos = 0;
        transactions = 0;
        errors = 0;
        walBefore = walPosition();
        cpuBefore = cpuSeconds();
    }

    public Totals totals() throws InterruptedException {
        double cpu = cpuSeconds() - cpuBefore;
        Latency times = Latency.ofMicros(latency);
        return new Totals(
                target.version(),
                (double) nanos / 1e9,
                transactions,
                errors,
                lastError,
                times.percentileMillis(50),
                times.percentileMillis(99),
                cpu,
                walPosition() - walBefore);
    }

    /** Ends the server at once, and removes it: a checkpoint would only give the disk work during the next round. */
    @Override
    public void close() {
        try {
            thaw();
            driver.close();
            ServerFiles.remove(directory);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            target.close();
        }
    }

    /** Returns when the last transaction had finished. */
    private long hold() throws InterruptedException {
        if (!driver.hold()) {
            throw server.trouble()
                    .orElse(SoakException.unable(
                            "A transaction takes too long for slices.",
                            "Compare whole runs, with experiment.mode set to runs."));
        }
        long end = System.nanoTime();
        freeze();
        return end;
    }

    private void freeze() throws InterruptedException {
        stopped = Signals.sendToServer("STOP", server.postmaster());
    }

    private void thaw() throws InterruptedException {
        if (!stopped.isEmpty()) {
            Signals.send("CONT", stopped);
            stopped = List.of();
        }
    }

    private long walPosition() throws InterruptedException {
        thaw();
        long position = target.database()
                .ask("sampler", "Cannot read the position of the WAL", handle -> Sql.number(handle, WAL_POSITION));
        freeze();
        return position;
    }

    /** Of the processes that live, and so not of those that have come and gone. */
    private double cpuSeconds() {
        return (double) stopped.stream()
                        .flatMap(process -> process.info().totalCpuDuration().stream())
                        .mapToLong(Duration::toNanos)
                        .sum()
                / 1e9;
    }
}
