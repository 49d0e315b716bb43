package io.pgsoak.store;

import io.pgsoak.history.RetainedRanges;
import io.pgsoak.model.Consistency;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Run;
import io.pgsoak.model.Secrets;
import io.pgsoak.postgres.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jspecify.annotations.Nullable;

/** The tables {@code runs}, {@code checks} and {@code seals}. */
final class RunRows {
    /** {@link Run#isSettled}, in SQL. */
    private static final String SETTLED = "(coalesce(end_reason, '') IN ('completed', 'stop_command'))";

    private RunRows() {}

    static void insert(Handle handle, Run run) {
        Run.Setup setup = run.setup();
        Duration planned = setup.duration();
        long nextKey = Sql.number(handle, "SELECT coalesce(max(sort_key), 0) + 1 FROM runs");
        handle.execute(
                "INSERT INTO runs (id, started_at, target, server_version, workload, planned_seconds, hurried, configuration, manifest, state, sort_key) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                run.id(),
                run.startedAt(),
                setup.target(),
                setup.serverVersion(),
                setup.workload(),
                planned == null ? null : planned.toSeconds(),
                setup.shortIntervals(),
                setup.configuration(),
                setup.manifest(),
                run.state().label(),
                Math.max(nextKey, run.startedAt().toEpochMilli()));
    }

    static void end(Handle handle, String runId, Run.Ending ending) {
        handle.execute(
                "UPDATE runs SET state = ?, end_reason = ?, unchecked = ?, ended_at = ?, remark = ? WHERE id = ?",
                ending.state().label(),
                ending.reason().label(),
                ending.unchecked(),
                ending.at(),
                ending.remark(),
                runId);
        Consistency consistency = ending.consistency();
        int position = 0;
        for (Consistency.Check check : consistency == null ? List.<Consistency.Check>of() : consistency.checks()) {
            handle.execute(
                    "INSERT INTO checks VALUES (?, ?, ?, ?, ?, ?)",
                    runId,
                    position++,
                    check.name(),
                    check.rule(),
                    check.violations(),
                    check.example());
        }
    }

    static List<Run> newest(Handle handle, int limit) {
        return handle.select("SELECT * FROM runs WHERE NOT deleted ORDER BY sort_key DESC, id DESC LIMIT ?", limit)
                .map((row, context) -> run(handle, row))
                .list();
    }

    static List<Run> withDeleted(Handle handle) {
        return handle.select("SELECT * FROM runs WHERE NOT deleted OR " + SETTLED + " ORDER BY sort_key DESC, id DESC")
                .map((row, context) -> run(handle, row))
                .list();
    }

    /** The deleted runs that may still have rows. */
    static List<String> deleted(Handle handle) {
        return handle.select("SELECT id FROM runs WHERE deleted AND manifest <> ''")
                .mapTo(String.class)
                .list();
    }

    /** Of a deleted run only the fact stays that its configuration was run to the end, and that only once. */
    static void tombstone(Handle handle, String id) {
        handle.execute("UPDATE runs SET manifest = '' WHERE id = ?", id);
        handle.execute("DELETE FROM state WHERE run_id = ?", id);
        handle.execute("DELETE FROM runs WHERE deleted AND manifest = '' AND (NOT " + SETTLED
                + " OR EXISTS (SELECT 1 FROM runs later WHERE " + SETTLED
                + " AND later.configuration = runs.configuration AND later.sort_key > runs.sort_key))");
    }

    static RetainedRanges remains(Handle handle, String id) {
        return handle.select("SELECT seconds_from, minutes_from FROM runs WHERE id = ?", id)
                .map((row, context) -> {
                    Instant secondsFrom = Millis.required(row, "seconds_from");
                    return new RetainedRanges(
                            secondsFrom,
                            Millis.required(row, "minutes_from"),
                            KeptMinutes.load(handle, id, Instant.EPOCH, secondsFrom));
                })
                .one();
    }

    static Optional<Instant> sealedUntil(Handle handle, String id) {
        return handle.select("SELECT recorded_until FROM seals WHERE run_id = ?", id)
                .mapTo(Instant.class)
                .findOne();
    }

    static boolean exists(Handle handle, String id) {
        return handle.select("SELECT id FROM runs WHERE id = ?", id)
                .mapTo(String.class)
                .findOne()
                .isPresent();
    }

    static Optional<Run> find(Handle handle, String id) {
        return handle.select("SELECT * FROM runs WHERE id = ? AND NOT deleted", id)
                .map((row, context) -> run(handle, row))
                .findOne();
    }

    private static Run run(Handle handle, ResultSet row) throws SQLException {
        String id = row.getString("id");
        long plannedSeconds = row.getLong("planned_seconds");
        Duration planned = row.wasNull() ? null : Duration.ofSeconds(plannedSeconds);
        Run.Setup setup = new Run.Setup(
                row.getString("target"),
                row.getString("server_version"),
                row.getString("workload"),
                planned,
                row.getBoolean("hurried"),
                Secrets.maskStoredOptions(row.getString("configuration")),
                row.getString("manifest"));
        Instant endedAt = Millis.optional(row, "ended_at");
        Run.Ending ending = endedAt == null
                ? null
                : new Run.Ending(
                        Labelled.parse(Run.EndReason.class, row.getString("end_reason")),
                        endedAt,
                        consistency(handle, id),
                        row.getBoolean("unchecked"),
                        row.getString("remark"));
        return new Run(id, Millis.required(row, "started_at"), setup, ending);
    }

    private static @Nullable Consistency consistency(Handle handle, String runId) {
        List<Consistency.Check> checks = handle.select("SELECT * FROM checks WHERE run_id = ? ORDER BY position", runId)
                .map(ConstructorMapper.of(Consistency.Check.class))
                .list();
        return checks.isEmpty() ? null : new Consistency(checks);
    }
}
