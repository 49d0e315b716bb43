package io.pgsoak.run.control;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes commands from any thread to the run that is going on, which carries them out on its own. */
public final class Controls {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);
    private static final int MAX_WAITING = 100;

    /** A command that is in order, but not for that run at this time. The message is for the user. */
    public static final class Refused extends RuntimeException {
        public Refused(String message) {
            super(message);
        }
    }

    /**
     * What ends a soak at once while it drives no load. Its run has no id before the load begins.
     *
     * @param accept takes the command, and gives its answer
     * @param interrupt follows once that has been sent, since pgsoak may then exit
     */
    public record Stopper(@Nullable String runId, Supplier<Event> accept, Runnable interrupt) {}

    private record Request(OperatorCommand command, CompletableFuture<Event> answer) {}

    private final Deque<Request> waiting = new ArrayDeque<>();
    private @Nullable String runId;
    private boolean underLoad;
    private @Nullable Stopper stopper;

    /** Returns the command's event, once that is in the history. */
    public Event apply(String id, OperatorCommand command) {
        Optional<Event> stopped =
                command instanceof OperatorCommand.End ? stopOutsideLoad(id, Runnable::run) : Optional.empty();
        if (stopped.isPresent()) {
            return stopped.get();
        }
        Request request = enqueue(id, command);
        try {
            return requireNonNull(Uninterruptibles.getUninterruptibly(request.answer, TIMEOUT));
        } catch (ExecutionException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw new IllegalStateException(e);
        } catch (TimeoutException e) {
            request.answer.cancel(false);
            throw new Refused("Run " + id + " has not answered in " + Format.duration(TIMEOUT) + ".");
        }
    }

    /**
     * Stops a soak that is being set up, or whose load has ended.
     *
     * @param id null for whichever run it is or will be
     */
    public synchronized Optional<Event> stopOutsideLoad(@Nullable String id, Executor afterAnswer) {
        if (stopper == null || underLoad || (id != null && !id.equals(stopper.runId))) {
            return Optional.empty();
        }
        Event answer = stopper.accept.get();
        afterAnswer.execute(stopper.interrupt);
        return Optional.of(answer);
    }

    public synchronized void stopWith(@Nullable Stopper next) {
        stopper = next;
    }

    /** Takes commands for a run from now on. */
    public synchronized void open(String id, boolean isUnderLoad) {
        runId = id;
        underLoad = isUnderLoad;
    }

    public synchronized void close() {
        runId = null;
        underLoad = false;
        waiting.forEach(request -> request.answer.completeExceptionally(new Refused("The load has ended.")));
        waiting.clear();
    }

    /** Has the commands that wait carried out. */
    public void serve(Function<OperatorCommand, Event> run) {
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

    private synchronized Request enqueue(String id, OperatorCommand command) {
        if (!id.equals(runId)) {
            throw new Refused("Run " + Format.oneLine(id) + " is not under load just now.");
        }
        if (waiting.size() == MAX_WAITING) {
            throw new Refused("Too many commands are waiting.");
        }
        Request request = new Request(command, new CompletableFuture<>());
        waiting.addLast(request);
        return request;
    }
}
