package io.pgsoak.store;

import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.history.Frame;
import io.pgsoak.model.AlertChange;
import io.pgsoak.model.Event;
import io.pgsoak.model.FactChange;
import io.pgsoak.model.Run;
import io.pgsoak.os.Quietly;
import io.pgsoak.os.Uptime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** Appends to one run's history. Each call is one transaction, and one that fails may be made again. For one thread. */
public final class RunWriter implements AutoCloseable {
    /** A power cut loses what is not synced. Syncing each write would add to the load on a disk that may be under test. */
    private static final Duration SYNC_EVERY = Duration.ofSeconds(3);

    private final StoreBackend backend;
    private final Receipts receipts = new Receipts();
    private final String runId;
    private final Outbox outbox;
    private long syncedNanoTime = System.nanoTime();
    private @Nullable Handle open;
    private @Nullable FrameRows frames;

    RunWriter(StoreBackend backend, String runId, Outbox outbox) {
        this.outbox = outbox;
        this.backend = backend;
        this.runId = runId;
    }

    /** Stores all of the outputs, or throws a {@link SoakException} and stores none. */
    public void append(List<EngineOutput> outputs) {
        append(outputs, Map.of());
    }

    /** Also replaces some pieces of the run's state, by name. */
    public void append(List<EngineOutput> outputs, Map<String, byte[]> state) {
        write(System.nanoTime() - syncedNanoTime > SYNC_EVERY.toNanos(), handle -> {
            state.forEach((name, data) -> StateRows.put(handle, runId, name, data));
            FrameRows rows = frames != null ? frames : new FrameRows(handle, runId);
            frames = rows;
            for (EngineOutput output : backend.isRemote() ? receipts.unstored(handle, runId, outputs) : outputs) {
                for (Frame frame : output.frames()) {
                    rows.add(frame);
                    KeptMinutes.note(handle, runId, frame);
                }
                for (AlertChange change : output.alerts()) {
                    outbox.record(handle, runId, change);
                    KeptMinutes.note(handle, runId, change);
                }
                for (FactChange fact : output.facts()) {
                    handle.execute(
                            "INSERT INTO facts VALUES (?, ?, ?, ?, ?) ON CONFLICT (run_id, kind, subject, since) DO UPDATE SET value = excluded.value",
                            runId,
                            fact.kind().label(),
                            fact.subject(),
                            fact.since(),
                            fact.value());
                }
                for (Event event : output.events()) {
                    EventRows.insert(handle, runId, event);
                    KeptMinutes.note(handle, runId, event);
                }
            }
        });
        receipts.committed();
        outbox.written(
                runId, outputs.stream().anyMatch(output -> !output.alerts().isEmpty()));
    }

    public void end(Run.Ending ending) {
        write(true, handle -> {
            RunRows.end(handle, runId, ending);
            RunAge.zero(Uptime.now()).store(handle, runId);
            EventRows.insert(
                    handle,
                    runId,
                    Event.of(
                            Event.Kind.RUN_ENDED,
                            ending.at(),
                            ending.state().label(),
                            "The run " + ending.state().label() + "."));
        });
        outbox.ended(runId);
    }

    @Override
    public void close() {
        Quietly.close(open);
        open = null;
        frames = null;
    }

    /** A file stays open after a failure: on a full disk, a new connection could not create its shared memory. */
    private void write(boolean sync, Consumer<Handle> work) {
        try {
            Handle handle = open != null ? open : backend.jdbi().open();
            open = handle;
            backend.write(handle, sync, () -> work.accept(handle));
            syncedNanoTime = sync ? System.nanoTime() : syncedNanoTime;
        } catch (JdbiException e) {
            // Series that were numbered in the lost transaction must be numbered again.
            if (frames != null) {
                frames.release();
            }
            frames = null;
            if (backend.isRemote()) {
                close();
            }
            throw backend.unusable(e);
        }
    }
}
