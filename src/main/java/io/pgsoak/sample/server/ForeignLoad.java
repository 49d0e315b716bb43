package io.pgsoak.sample.server;

import io.pgsoak.load.driver.TickSource;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.Tick;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The throughput of load from elsewhere: the database's count of transactions, less those of the samplers. It is read
 * once a second, between two ticks, and each tick takes what was read since the one before.
 */
public final class ForeignLoad extends Sampler implements TickSource {
    /** A rise over a longer time than this belongs to no one second, and is left out so as not to be a spike. */
    private static final Duration MAX_STEP = Duration.ofMillis(2500);

    private static final long MAX_UNREPORTED_AT_FIRST = 100;

    private record Count(Instant at, long commits, long rollbacks, long own, long epoch) {}

    private @Nullable Count before;

    /** Our transactions that the server has not reported yet; its backends do so up to ten seconds late. */
    private long ownUnreported;

    private long committed;
    private long rolledBack;
    private long startNanoTime;
    private boolean started;
    private boolean paused;

    public ForeignLoad() {
        super("foreign_load", EVERY_SECOND, Option.RUNS_ALONE);
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        QueryRow row = connection.row("transactions");
        if (!row.is("counted")) {
            readings.unavailable("Throughput", "Set track_counts = on.");
        }
        add(new Count(
                readings.now(),
                row.whole("commits"),
                row.whole("rollbacks"),
                connection.overhead().transactions(),
                row.whole("epoch")));
    }

    private synchronized void add(Count now) {
        Count earlier = before;
        before = now;
        if (earlier == null) {
            // Measuring thousands of tables takes thousands, nearly all of which have been reported by now.
            ownUnreported = Math.min(now.own, MAX_UNREPORTED_AT_FIRST);
            return;
        }
        if (now.epoch != earlier.epoch || now.commits < earlier.commits || now.rollbacks < earlier.rollbacks) {
            return;
        }
        ownUnreported += now.own - earlier.own;
        long commits = now.commits - earlier.commits;
        long own = Math.min(ownUnreported, commits);
        ownUnreported -= own;
        if (started
                && System.nanoTime() - startNanoTime > 0
                && Duration.between(earlier.at, now.at).compareTo(MAX_STEP) <= 0) {
            committed += commits - own;
            rolledBack += now.rollbacks - earlier.rollbacks;
        }
    }

    @Override
    public synchronized void start(long atNanoTime) {
        startNanoTime = atNanoTime;
        started = true;
    }

    @Override
    public synchronized Tick tick(Instant second) {
        Tick tick = new Tick.Watched(second, committed, rolledBack);
        committed = 0;
        rolledBack = 0;
        return tick;
    }

    @Override
    public Tick lastTick(Instant second) {
        return tick(second);
    }

    /** What others did during a pause belongs to no tick. */
    @Override
    public synchronized void apply(LoadControlState controlState) {
        if (paused) {
            committed = 0;
            rolledBack = 0;
        }
        paused = controlState.isPaused();
    }

    @Override
    public void dropBacklog() {}

    @Override
    public void close() {}
}
