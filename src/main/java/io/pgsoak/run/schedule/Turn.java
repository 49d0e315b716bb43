package io.pgsoak.run.schedule;

import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.config.Secrets;
import io.pgsoak.config.schedule.Action;
import io.pgsoak.fault.Fault;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Words;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;

/** An action from its beginning to its end, on a thread of its own, so that neither the load nor the engine waits for it. */
final class Turn {
    static final String BEGINS = "begins";

    private final Action action;
    private final Deed deed;
    private final Scheduler.Teller teller;
    private final CountDownLatch over = new CountDownLatch(1);
    private final Thread thread = new Thread(this::run, "schedule");
    private boolean beginning = true;

    Turn(Action action, Deed deed, Scheduler.Teller teller) {
        this.action = action;
        this.deed = deed;
        this.teller = teller;
        thread.setDaemon(true);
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
            Thread cancelling = new Thread(deed::cancel, "schedule");
            cancelling.setDaemon(true);
            cancelling.start();
        }
        over.countDown();
    }

    void await(Duration patience) {
        Uninterruptibles.joinUninterruptibly(thread, patience);
    }

    private void run() {
        tell(BEGINS, false);
        Optional<String> failure = attempt(deed::begin);
        boolean cutShort = leaveBeginning();
        failure.filter(unused -> !cutShort).ifPresent(why -> tell("has failed: " + why, true));
        // What has failed half-way is undone in its time all the same.
        if (action.times().length() > 0 && action.kind() != Action.Kind.COMMAND) {
            Uninterruptibles.awaitUninterruptibly(over);
        }
        Optional<String> stuck = attempt(deed::end);
        if (stuck.isPresent()) {
            tell("could not be undone: " + stuck.get(), true);
        } else if (failure.isEmpty() || cutShort) {
            tell(failure.isEmpty() ? "has ended" : "was cut short", false);
        }
    }

    private void tell(String news, boolean failed) {
        teller.tell(action, action.describe() + " " + news + ".", failed);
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
            return Optional.of(Words.oneLine(Secrets.mask(why)).replaceFirst("\\.$", ""));
        }
    }
}
