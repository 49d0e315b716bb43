package io.pgsoak.store;

import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertChange;
import io.pgsoak.model.Labelled;
import io.pgsoak.postgres.Sql;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/**
 * What each receiver has yet to be told. A change enters in the transaction that stores it, so that no crash can keep
 * the one and lose the other. For many threads.
 */
public final class Outbox {
    /** For each receiver. Beyond it the oldest go. */
    public static final int MAX_MESSAGES = 1000;

    public static final Duration OLDEST = Duration.ofDays(1);

    /**
     * A receiver, as the store knows it.
     *
     * @param key stands for it across restarts, and gives no secret away
     * @param findingsOnly whether it is spared the alerts that follow from another
     */
    public record Address(String key, boolean findingsOnly) {}

    /** The alerts that fire now in the run that is going on. */
    public record Firing(String runId, String target, List<Alert> alerts) {}

    private final StoreBackend backend;
    private final List<Address> addresses;
    private final InstantSource clock;
    private final Object changed = new Object();
    private long version;
    private volatile @Nullable String liveRun;

    Outbox(StoreBackend backend, List<Address> addresses, InstantSource clock) {
        this.backend = backend;
        this.addresses = List.copyOf(addresses);
        this.clock = clock;
    }

    /** The oldest message for a receiver, which stays until it is removed. */
    public Optional<OutboxMessage> first(String key) {
        return with(handle -> handle.select(
                        "SELECT outbox.*, target FROM outbox JOIN runs ON runs.id = run_id WHERE receiver = ? ORDER BY outbox.id LIMIT 1",
                        key)
                .map((row, context) -> new OutboxMessage(
                        row.getLong("id"),
                        row.getString("run_id"),
                        row.getString("target"),
                        new AlertChange(
                                Labelled.parse(AlertChange.Kind.class, row.getString("kind")),
                                Millis.required(row, "changed_at"),
                                AlertRows.read(row)),
                        row.getString("was_severity") == null ? null : AlertRows.grade(row, "was_")))
                .findOne());
    }

    public void remove(OutboxMessage message) {
        with(handle -> handle.execute("DELETE FROM outbox WHERE id = ?", message.number()));
    }

    public int waiting(String key) {
        return with(handle -> (int) Sql.number(handle, "SELECT count(*) FROM outbox WHERE receiver = ?", key));
    }

    /** Drops a receiver's messages that are too old or too many, and tells how many that were. */
    public int trim(String key) {
        return with(handle -> handle.execute("""
                DELETE FROM outbox WHERE receiver = ?
                AND (queued_at < ? OR id <= (SELECT id FROM outbox WHERE receiver = ? ORDER BY id DESC LIMIT 1 OFFSET ?))
                """, key, oldestKept(), key, MAX_MESSAGES));
    }

    /** Empty unless this process is writing a run, since the alerts of one that it only found are not kept current. */
    public Optional<Firing> firing() {
        String runId = liveRun;
        if (runId == null) {
            return Optional.empty();
        }
        return with(handle -> RunRows.find(handle, runId)
                .map(run -> new Firing(
                        runId,
                        run.setup().target(),
                        handle.select(
                                        "SELECT * FROM alerts WHERE run_id = ? AND resolved_at IS NULL ORDER BY fired_at, name, subject",
                                        runId)
                                .map((row, context) -> AlertRows.read(row))
                                .list())));
    }

    /** Rises when a message may have come, or a run has begun. */
    public long version() {
        synchronized (changed) {
            return version;
        }
    }

    /** Waits until the version is past the one seen, or the time is up. */
    public void awaitChange(long seen, Duration longest) throws InterruptedException {
        long deadline = System.nanoTime() + longest.toNanos();
        synchronized (changed) {
            for (long left = longest.toNanos(); version == seen && left > 0; left = deadline - System.nanoTime()) {
                TimeUnit.NANOSECONDS.timedWait(changed, left);
            }
        }
    }

    /** Messages for a receiver that is no longer configured wait as long as any, in case it comes back. */
    void deleteUnknownReceivers() {
        with(handle -> handle.createUpdate("DELETE FROM outbox WHERE queued_at < :oldest AND receiver NOT IN (<keys>)")
                .bind("oldest", oldestKept())
                .bindList(
                        "keys",
                        Stream.concat(Stream.of(""), addresses.stream().map(Address::key))
                                .toList())
                .execute());
    }

    /** Stores a change, and queues it for those to whom it is news. */
    void record(Handle handle, String runId, AlertChange change) {
        Alert alert = change.alert();
        AlertRows.Standing before = addresses.isEmpty()
                ? null
                : AlertRows.standing(handle, runId, alert).orElse(null);
        AlertRows.upsert(handle, runId, alert);
        for (Address address : addresses) {
            AlertChange.Kind kind = address.findingsOnly() ? asFinding(change, before) : change.kind();
            if (kind != AlertChange.Kind.UPDATED) {
                handle.execute(
                        "INSERT INTO outbox (receiver, queued_at, kind, changed_at, was_severity, was_cause, "
                                + AlertRows.COLUMNS + ") SELECT ?, ?, ?, ?, ?, ?, " + AlertRows.COLUMNS
                                + " FROM alerts WHERE " + AlertRows.KEY,
                        address.key(),
                        clock.millis(),
                        kind.label(),
                        change.at(),
                        before == null ? null : before.grade().severity().label(),
                        before == null ? null : before.grade().cause().label(),
                        runId,
                        alert.firedAt(),
                        alert.name().label(),
                        alert.subject());
            }
        }
    }

    /** A writer has committed. */
    void written(String runId, boolean alertsChanged) {
        if (alertsChanged || !runId.equals(liveRun)) {
            liveRun = runId;
            synchronized (changed) {
                version++;
                changed.notifyAll();
            }
        }
    }

    /** A writer has ended its run. */
    void ended(String runId) {
        if (runId.equals(liveRun)) {
            liveRun = null;
        }
    }

    /** An alert can gain or lose its root. It is new when it first stands alone, and its end is told if its start was. */
    private static AlertChange.Kind asFinding(AlertChange change, AlertRows.@Nullable Standing before) {
        Alert alert = change.alert();
        if (before == null || !before.wasFinding()) {
            return alert.root() == null && alert.isFiring() ? AlertChange.Kind.FIRED : AlertChange.Kind.UPDATED;
        }
        return alert.root() == null || !alert.isFiring() ? change.kind() : AlertChange.Kind.UPDATED;
    }

    private long oldestKept() {
        return clock.millis() - OLDEST.toMillis();
    }

    private <T> T with(Function<Handle, T> work) {
        try {
            return backend.jdbi().withHandle(work::apply);
        } catch (JdbiException e) {
            throw backend.unusable(e);
        }
    }
}
