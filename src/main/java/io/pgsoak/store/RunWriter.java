package io.pgsoak.store;

import io.pgsoak.engine.Output;
import io.pgsoak.history.Frame;
import io.pgsoak.model.Event;
import io.pgsoak.model.Run;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** Appends to one run's history. Each call is one transaction, and one that fails may be made again. For one thread. */
public final class RunWriter implements AutoCloseable {
    private final Jdbi jdbi;
    private final Path file;
    private final String runId;
    private final Outbox outbox;
    private final Map<SeriesRows.Entry, Integer> numbers = new HashMap<>();
    private @Nullable Handle open;

    RunWriter(Jdbi jdbi, Path file, String runId, Outbox outbox) {
        this.outbox = outbox;
        this.jdbi = jdbi;
        this.file = file;
        this.runId = runId;
    }

    public void append(List<Output> outputs) {
        write(handle -> {
            for (Output output : outputs) {
                output.frames().forEach(frame -> insert(handle, frame));
                output.alerts().forEach(change -> outbox.record(handle, runId, change));
                output.events().forEach(event -> insert(handle, event));
            }
        });
        outbox.written(
                runId, outputs.stream().anyMatch(output -> !output.alerts().isEmpty()));
    }

    public void end(Run.Ending ending) {
        write(handle -> {
            RunRows.end(handle, runId, ending);
            insert(
                    handle,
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
        Handle handle = open;
        open = null;
        if (handle != null) {
            handle.close();
        }
    }

    private void write(Consumer<Handle> work) {
        try {
            connection().useTransaction(work::accept);
        } catch (JdbiException e) {
            // Series that were numbered in the lost transaction must be numbered again.
            try {
                close();
            } catch (JdbiException closing) {
                e.addSuppressed(closing);
            }
            throw Sqlite.unusable(file, e);
        }
    }

    private Handle connection() {
        Handle handle = open;
        if (handle == null) {
            handle = Sqlite.openForWriting(jdbi);
            open = handle;
            numbers.clear();
            SeriesRows.load(handle, runId).forEach((number, entry) -> numbers.put(entry, number));
        }
        return handle;
    }

    private void insert(Handle handle, Frame frame) {
        byte[] data = FrameCodec.encode(
                frame,
                key -> numbers.computeIfAbsent(
                        new SeriesRows.Entry(frame.source(), key), entry -> SeriesRows.insert(handle, runId, entry)));
        if (data.length > 0) {
            handle.execute(
                    "INSERT INTO frames VALUES (?, ?, ?, ?, ?)",
                    runId,
                    frame.source(),
                    frame.resolution().length().toSeconds(),
                    frame.start().toEpochMilli(),
                    data);
        }
    }

    private void insert(Handle handle, Event event) {
        handle.execute(
                "INSERT INTO events (run_id, kind, start_at, end_at, subject, text, figures) VALUES (?, ?, ?, ?, ?, ?, ?)",
                runId,
                event.kind().label(),
                event.at().toEpochMilli(),
                Times.millis(event.until()),
                event.subject(),
                event.text(),
                JsonColumns.write(event.figures()));
    }
}
