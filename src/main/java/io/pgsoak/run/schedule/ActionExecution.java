package io.pgsoak.run.schedule;

import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.config.ActionLine;
import io.pgsoak.model.Format;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.Threads;
import io.pgsoak.run.fault.Fault;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** An action from its beginning to its end, on a thread of its own, so that neither the load nor the engine waits for it. */
final class ActionExecution {
    private static final Duration RETRY = Duration.ofSeconds(2);

    /** Somebody may yet fix what the server refuses, but each attempt is a line in its log. */
    private static final int RETRIES_AFTER_REFUSAL = 15;

    private static final int MAX_TIMEOUT_SECONDS = 3600;

    private final ActionLine action;
    private final ScheduledAction scheduled;
    private final UndoLog undos;
    private final ActionScheduler.Listener listener;
    private final CountDownLatch over = new CountDownLatch(1);
    private final Thread thread = Threads.create("schedule", this::run);
    private boolean beginning = true;
    private @Nullable Path undo;
    private volatile boolean runIsEnding;
    private volatile boolean givenUp;

    ActionExecution(ActionLine action, ScheduledAction scheduled, UndoLog undos, ActionScheduler.Listener listener) {
        this.undos = undos;
        this.action = action;
        this.scheduled = scheduled;
        this.listener = listener;
    }

    void start() {
        thread.start();
    }

    boolean isAlive() {
        return thread.isAlive();
    }

    /** Says that its time is up, and returns at once. */
    synchronized void finish() {
        if (over.getCount() > 0 && beginning) {
            thread.interrupt();
            Threads.start("schedule", scheduled::cancel);
        }
        over.countDown();
    }

    /** At the end of the run. An undo that is not done in that time, or that the server refuses, stays stored. */
    void await(Duration timeout) {
        runIsEnding = true;
        Uninterruptibles.joinUninterruptibly(thread, timeout);
        givenUp = true;
    }

    private void run() {
        tell("begins", false);
        Optional<String> failure = attempt(() -> scheduled.begin(sql -> undo = undos.store(action, sql)));
        boolean cutShort = leaveBeginning();
        failure.filter(unused -> !cutShort).ifPresent(why -> tell("has failed: " + why, true));
        // What has failed half-way is undone in its time all the same.
        if (action.times().length() > 0 && action.kind() != ActionLine.Kind.COMMAND) {
            Uninterruptibles.awaitUninterruptibly(over);
        }
        Optional<String> stuck = attempt(() -> {
            scheduled.end();
            undoUntilDone();
        });
        if (stuck.isPresent()) {
            tell("could not be undone: " + stuck.get(), true);
        } else if (failure.isEmpty() || cutShort) {
            tell(failure.isEmpty() ? "has ended" : "was cut short", false);
        }
    }

    private void undoUntilDone() throws InterruptedException {
        Path file = undo;
        if (file == null) {
            return;
        }
        SoakException failure = undos.attempt(file, UndoLog.TIMEOUT_SECONDS).failure();
        if (failure != null && scheduled.changedNothing()) {
            undos.forget(file);
            return;
        }
        if (failure != null) {
            tell("is not undone yet, and pgsoak goes on trying: " + failure.problem(), false);
        }
        for (int retry = 1; failure != null; retry++) {
            boolean refused = failure.kind() != SoakException.Kind.NOT_NOW;
            if (givenUp || (refused && runIsEnding)) {
                throw failure;
            }
            Thread.sleep(RETRY.toMillis());
            if (Files.notExists(file)) {
                return;
            }
            if (!givenUp && (!refused || retry % RETRIES_AFTER_REFUSAL == 0)) {
                // One that builds an index may need longer.
                failure = undos.attempt(
                                file,
                                Math.min(MAX_TIMEOUT_SECONDS / UndoLog.TIMEOUT_SECONDS, retry + 1)
                                        * UndoLog.TIMEOUT_SECONDS)
                        .failure();
            }
        }
    }

    private void tell(String news, boolean failed) {
        listener.tell(action.number(), action.describe() + " " + news + ".", failed);
    }

    /** Returns whether its time was up before that. */
    private synchronized boolean leaveBeginning() {
        beginning = false;
        Thread.interrupted();
        return over.getCount() == 0;
    }

    private static Optional<String> attempt(Fault.Undo work) {
        try {
            work.undo();
            return Optional.empty();
        } catch (InterruptedException e) {
            return Optional.of("it was interrupted");
        } catch (RuntimeException e) {
            String why = e instanceof SoakException known
                    ? known.problem()
                    : e.getClass().getSimpleName();
            return Optional.of(Format.oneLine(Secrets.mask(why)).replaceFirst("\\.$", ""));
        }
    }
}
