package io.pgsoak.store;

import io.pgsoak.engine.Output;
import io.pgsoak.history.Frame;
import io.pgsoak.model.Event;
import io.pgsoak.model.Run;
import io.pgsoak.model.alert.Alert;
import io.pgsoak.model.alert.Diagnosis;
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
    private final Map<SeriesRows.Entry, Integer> numbers = new HashMap<>();
    private @Nullable Handle open;

    RunWriter(Jdbi jdbi, Path file, String runId) {
        this.jdbi = jdbi;
        this.file = file;
        this.runId = runId;
    }

    public void append(List<Output> outputs) {
        write(handle -> {
            for (Output output : outputs) {
                output.frames().forEach(frame -> insert(handle, frame));
                output.alerts().forEach(change -> upsert(handle, change.alert()));
                output.events().forEach(event -> insert(handle, event));
            }
        });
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
            handle = jdbi.open();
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

    private void upsert(Handle handle, Alert alert) {
        Diagnosis diagnosis = alert.diagnosis();
        Alert.Id root = alert.root();
        handle.execute(
                """
                INSERT INTO alerts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (run_id, fired_at, name, subject) DO UPDATE
                SET resolved_at = excluded.resolved_at, severity = excluded.severity, cause = excluded.cause,
                    evidence = excluded.evidence, advice = excluded.advice, root_name = excluded.root_name,
                    root_subject = excluded.root_subject, root_fired_at = excluded.root_fired_at
                """,
                runId,
                alert.name().label(),
                alert.subject(),
                alert.firedAt().toEpochMilli(),
                Times.millis(alert.resolvedAt()),
                diagnosis.severity().label(),
                diagnosis.cause().label(),
                diagnosis.evidence(),
                diagnosis.advice(),
                root == null ? null : root.name().label(),
                root == null ? null : root.subject(),
                root == null ? null : root.firedAt().toEpochMilli());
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
