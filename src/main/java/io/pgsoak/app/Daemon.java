package io.pgsoak.app;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.Config;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.engine.Output;
import io.pgsoak.engine.Status;
import io.pgsoak.model.Run;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Words;
import io.pgsoak.pg.Database;
import io.pgsoak.report.Summary;
import io.pgsoak.run.Agenda;
import io.pgsoak.run.Observer;
import io.pgsoak.run.Soak;
import io.pgsoak.run.Stop;
import io.pgsoak.run.home.DataDir;
import io.pgsoak.run.schedule.Undos;
import io.pgsoak.web.Starter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The life of {@code pgsoak server}: the run that is due, and then each that is asked for, one at a time. */
public final class Daemon implements Starter, Observer {
    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);

    /** How long a request waits for the last run to wind down, and then for the target to answer. */
    private static final Duration PATIENCE = Duration.ofSeconds(45);

    private static final Duration UNDO_RETRY = Duration.ofMinutes(1);

    private record Request(Config config, CompletableFuture<Void> reached) {}

    private final Config config;
    private final Stop stop;
    private final Consumer<Summary> whenEnded;
    private final BlockingQueue<Request> requests = new ArrayBlockingQueue<>(1);

    /** Has its one permit while no run goes on or is on its way. */
    private final Semaphore idle = new Semaphore(0);

    /** Whether the permit is about to come, so that a request should wait for it. */
    private volatile boolean windingDown = true;

    public Daemon(Config config, Stop stop, Consumer<Summary> whenEnded) {
        this.config = config;
        this.stop = stop;
        this.whenEnded = whenEnded;
    }

    /** Returns when it is stopped. */
    public void serve() throws InterruptedException {
        try (Station station = new Station(config, stop, Soak.OnStop.LEAVE_TO_RESUME, this, List.of(this))) {
            Optional<Soak> due = Agenda.due(config, station.context());
            windingDown = due.isEmpty();
            if (due.isPresent()) {
                execute(due.get(), station::awaitHttp, station);
            } else {
                station.awaitHttp();
                station.say("Idle: the configured run has been done");
            }
            for (Request request = next(); request != null; request = next()) {
                fulfil(request, station);
            }
        } catch (Stop.Stopped e) {
            LOG.info("Stopped before the load began.");
        }
    }

    @Override
    public Config start(ObjectNode figures) throws InterruptedException {
        Config asked = config.withLoad(figures);
        if (!idle.tryAcquire(windingDown ? PATIENCE.toSeconds() : 0, TimeUnit.SECONDS)) {
            throw new Busy(
                    windingDown
                            ? "The last run is still checking its data. Try again when it has ended."
                            : "A run is going on or being set up. Stop it first, or wait for its end.");
        }
        windingDown = false;
        Request request = new Request(asked, new CompletableFuture<>());
        requests.add(request);
        try {
            request.reached.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            LOG.debug("The target is slow to answer, and the run is still on its way.", e);
        } catch (ExecutionException e) {
            throw (SoakException) requireNonNull(e.getCause());
        }
        return asked;
    }

    @Override
    public void advanced(Output output, Status status, boolean stored) {}

    @Override
    public void loadEnded() {
        windingDown = true;
    }

    private @Nullable Request next() {
        try {
            return stop.unlessRequested(() -> {
                idle.release();
                Request request = null;
                while (request == null) {
                    retryUndos();
                    request = requests.poll(UNDO_RETRY.toSeconds(), TimeUnit.SECONDS);
                }
                return request;
            });
        } catch (Stop.Stopped e) {
            return null;
        }
    }

    private void fulfil(Request request, Station station) throws InterruptedException {
        station.say("Starting a run");
        try {
            execute(Soak.fresh(request.config, station.context()), () -> request.reached.complete(null), station);
        } catch (SoakException e) {
            // A run that has begun is resumed by a restart. One that has not would only be forgotten by it.
            if (request.reached.isDone()
                    && station.context().store().runs(1).stream().anyMatch(run -> run.state() == Run.State.RUNNING)) {
                throw e;
            }
            LOG.error("The run cannot begin. {} {}", Words.oneLine(e.problem()), Words.oneLine(e.hint()));
            station.say("Idle: " + e.problem());
            windingDown = true;
            request.reached.completeExceptionally(e);
        }
    }

    private void execute(Soak soak, Runnable whenReached, Station station) throws InterruptedException {
        try {
            ended(station, soak.execute(whenReached));
        } catch (Stop.Stopped e) {
            if (stop.isRequested()) {
                throw e;
            }
            LOG.info("An operator stopped the run before its load began.");
            station.say("Idle: the run was stopped before its load began");
            windingDown = true;
            whenReached.run();
        }
    }

    /** A private server is down between runs, and the next one undoes what is left on it. */
    private void retryUndos() {
        ConnectionString url = config.target().url();
        try {
            if (url != null) {
                new Undos(new DataDir(config.dataDir()).undos(), new Database(url), config.target())
                        .attemptAll()
                        .forEach(attempt -> LOG.warn(attempt.text()));
            }
        } catch (SoakException e) {
            LOG.warn("{} {}", e.problem(), e.hint());
        }
    }

    private void ended(Station station, Summary summary) {
        if (summary.state() == Run.State.RUNNING) {
            LOG.info("Run {} is left unfinished. 'pgsoak server' resumes it.", summary.id());
        } else {
            String outcome = summary.id() + " is " + summary.verdict().label();
            LOG.info("Run {}. Its history is served until pgsoak is stopped.", outcome);
            station.say("Idle: run " + outcome);
            whenEnded.accept(summary);
        }
    }
}
