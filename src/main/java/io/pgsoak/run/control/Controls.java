package io.pgsoak.run.control;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.model.Event;
import io.pgsoak.model.Words;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes commands from any thread to the run that is going on, which carries them out on its own. */
public final class Controls {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final int MOST_WAITING = 100;

    /** A command that is in order, but not for that run at this time. The message is for the user. */
    public static final class Refused extends RuntimeException {
        public Refused(String message) {
            super(message);
        }
    }

    private record Request(Command command, CompletableFuture<Event> answer) {}

    private final Deque<Request> waiting = new ArrayDeque<>();
    private @Nullable String runId;

    /** Returns the command's event, once that is in the history. */
    public Event apply(String id, Command command) {
        Request request = enqueue(id, command);
        try {
            return requireNonNull(Uninterruptibles.getUninterruptibly(request.answer, PATIENCE));
        } catch (ExecutionException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw new IllegalStateException(e);
        } catch (TimeoutException e) {
            request.answer.cancel(false);
            throw new Refused("Run " + id + " has not answered in " + Words.duration(PATIENCE) + ".");
        }
    }

    /** Takes commands for a run from now on. */
    public synchronized void open(String id) {
        runId = id;
    }

    public synchronized void close() {
        runId = null;
        waiting.forEach(request -> request.answer.completeExceptionally(new Refused("The load has ended.")));
        waiting.clear();
    }

    /** Has the commands that wait carried out. */
    public void serve(Function<Command, Event> run) {
        for (Request request = next(); request != null; request = next()) {
            try {
                if (!request.answer.isDone()) {
                    request.answer.complete(run.apply(request.command));
                }
            } catch (Refused e) {
                request.answer.completeExceptionally(e);
            }
        }
    }

    private synchronized @Nullable Request next() {
        return waiting.pollFirst();
    }

    private synchronized Request enqueue(String id, Command command) {
        if (!id.equals(runId)) {
            throw new Refused("Run " + Words.oneLine(id) + " is not under load just now.");
        }
        if (waiting.size() == MOST_WAITING) {
            throw new Refused("Too many commands are waiting.");
        }
        Request request = new Request(command, new CompletableFuture<>());
        waiting.addLast(request);
        return request;
    }
}
