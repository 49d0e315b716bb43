package io.pgsoak.app;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.app.web.Activity;
import io.pgsoak.app.web.RunStarter;
import io.pgsoak.config.Config;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.diagnosis.RunStatus;
import io.pgsoak.model.Format;
import io.pgsoak.model.Run;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Database;
import io.pgsoak.report.Summary;
import io.pgsoak.run.RunSelector;
import io.pgsoak.run.SoakRun;
import io.pgsoak.run.control.RunObserver;
import io.pgsoak.run.control.StopSignal;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.run.schedule.UndoLog;
import java.time.Duration;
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
public final class Daemon implements RunStarter, RunObserver {
    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);

    /** How long a request waits for the last run to wind down, and then for the target to answer. */
    private static final Duration TIMEOUT = Duration.ofSeconds(45);

    private static final Duration UNDO_RETRY = Duration.ofMinutes(1);

    private record Request(Config config, CompletableFuture<Void> reached) {}

    private final Config config;
    private final StopSignal stop;
    private final Consumer<Summary> whenEnded;
    private final BlockingQueue<Request> requests = new ArrayBlockingQueue<>(1);

    /** Has its one permit while no run goes on or is on its way. */
    private final Semaphore idle = new Semaphore(0);

    /** Whether the permit is about to come, so that a request should wait for it. */
    private volatile boolean finishing = true;

    public Daemon(Config config, StopSignal stop, Consumer<Summary> whenEnded) {
        this.config = config;
        this.stop = stop;
        this.whenEnded = whenEnded;
    }

    /** Returns when it is stopped. */
    public void serve() throws InterruptedException {
        try (PgsoakApplication application = PgsoakApplication.start(config, stop, this)) {
            Optional<SoakRun> due = RunSelector.due(config, application.context());
            finishing = due.isEmpty();
            if (due.isPresent()) {
                execute(due.get(), application::awaitHttp, application);
            } else {
                application.awaitHttp();
                application.activity().say(Activity.Phase.IDLE, "Idle: the configured run has been done");
            }
            for (Request request = next(); request != null; request = next()) {
                runRequested(request, application);
            }
        } catch (StopSignal.Stopped e) {
            LOG.info("Stopped before the load began.");
        }
    }

    @Override
    public Config start(ObjectNode figures) throws InterruptedException {
        Config asked = config.withLoad(figures);
        if (!idle.tryAcquire(finishing ? TIMEOUT.toSeconds() : 0, TimeUnit.SECONDS)) {
            throw new Busy(
                    finishing
                            ? "The last run is still checking its data. Try again when it has ended."
                            : "A run is going on or being set up. Stop it first, or wait for its end.");
        }
        finishing = false;
        Request request = new Request(asked, new CompletableFuture<>());
        requests.add(request);
        try {
            request.reached.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            LOG.debug("The target is slow to answer, and the run is still on its way.", e);
        } catch (ExecutionException e) {
            throw (SoakException) requireNonNull(e.getCause());
        }
        return asked;
    }

    @Override
    public void advanced(EngineOutput output, RunStatus status, boolean stored) {}

    @Override
    public void loadEnded() {
        finishing = true;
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
        } catch (StopSignal.Stopped e) {
            return null;
        }
    }

    private void runRequested(Request request, PgsoakApplication application) throws InterruptedException {
        application.activity().say(Activity.Phase.STARTING, "Starting a run");
        try {
            execute(
                    SoakRun.fresh(request.config, application.context()),
                    () -> request.reached.complete(null),
                    application);
        } catch (SoakException e) {
            // A run that has begun is resumed by a restart. One that has not would only be forgotten by it.
            if (request.reached.isDone()
                    && application.context().store().runs(1).stream()
                            .anyMatch(run -> run.state() == Run.State.RUNNING)) {
                throw e;
            }
            LOG.error("The run cannot begin. {} {}", Format.oneLine(e.problem()), Format.oneLine(e.hint()));
            application.activity().say(Activity.Phase.IDLE, "Idle: " + e.problem());
            finishing = true;
            request.reached.completeExceptionally(e);
        }
    }

    private void execute(SoakRun soak, Runnable whenReached, PgsoakApplication application)
            throws InterruptedException {
        try {
            ended(application, soak.execute(whenReached));
        } catch (StopSignal.Stopped e) {
            if (stop.isRequested()) {
                throw e;
            }
            LOG.info("An operator stopped the run before its load began.");
            application.activity().say(Activity.Phase.IDLE, "Idle: the run was stopped before its load began");
            finishing = true;
            whenReached.run();
        }
    }

    /** A private server is down between runs, and the next one undoes what is left on it. */
    private void retryUndos() {
        ConnectionString url = config.target().url();
        try {
            if (url != null) {
                new UndoLog(new DataDir(config.dataDir()).undos(), new Database(url), config.target())
                        .attemptAll()
                        .forEach(attempt -> LOG.warn(attempt.text()));
            }
        } catch (SoakException e) {
            LOG.warn("{} {}", e.problem(), e.hint());
        }
    }

    private void ended(PgsoakApplication application, Summary summary) {
        if (summary.state() == Run.State.RUNNING) {
            LOG.info("Run {} is left unfinished. 'pgsoak server' resumes it.", summary.id());
        } else {
            String outcome = summary.id() + " is " + summary.verdict().label();
            LOG.info("Run {}. Its history is served until pgsoak is stopped.", outcome);
            application.activity().say(Activity.Phase.IDLE, "Idle: run " + outcome);
            whenEnded.accept(summary);
        }
    }
}
