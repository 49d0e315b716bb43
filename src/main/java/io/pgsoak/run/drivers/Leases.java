package io.pgsoak.run.drivers;

import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jspecify.annotations.Nullable;

/** Who drives which share of one job. A lease's token fences its ticks. */
public record Leases(Handle store, long job) {
    /** A lease that is not renewed for this long expires. */
    static final Duration TERM = Duration.ofSeconds(5);

    /**
     * A lease that has just been granted.
     *
     * @param earlierHolders how many the share has had
     * @param transactionsDone under those
     * @param lostToken of the last that expired; 0 if none has
     */
    public record Grant(long token, int share, int earlierHolders, long transactionsDone, long lostToken) {}

    /** A lease as the daemon sees it. */
    public record Held(long token, int share, String driver, boolean connected, long reported) {}

    /** The drivers that are fit for the job, the fewest shares that one of them holds, and the shares that anybody holds. */
    public record Census(int drivers, int fewest, int held) {}

    public Census census(OffsetDateTime now) {
        return store.createQuery("""
        WITH held AS (SELECT driver, count(*) AS shares FROM fleet_leases WHERE job = :job AND ended IS NULL GROUP BY driver)
        SELECT count(*) AS drivers, min(coalesce(shares, 0)) AS fewest, (SELECT sum(shares) FROM held) AS held
        FROM fleet_drivers LEFT JOIN held ON driver = id
        WHERE fit_for = :job AND seen_at > :since
        """)
                .bind("job", job)
                .bind("since", now.minus(TERM))
                .map(ConstructorMapper.of(Census.class))
                .one();
    }

    /** Empty if no share is free, or if another driver was quicker. */
    public Optional<Grant> claim(int shares, long driver, String name, long second) {
        return store.createQuery("""
        WITH granted AS (
            INSERT INTO fleet_leases (job, share, driver, driver_name, renewed_at, reported)
            SELECT :job, share, :driver, :name, clock_timestamp(), :second FROM generate_series(0, :shares - 1) share
            WHERE share NOT IN (SELECT share FROM fleet_leases WHERE job = :job AND ended IS NULL)
            ORDER BY random() LIMIT 1
            ON CONFLICT DO NOTHING RETURNING token, share)
        SELECT granted.token, granted.share, count(old.token) AS earlier_holders, sum(old.transactions) AS transactions_done,
            max(old.token) FILTER (WHERE old.expired) AS lost_token
        FROM granted LEFT JOIN fleet_leases old ON old.job = :job AND old.share = granted.share
        GROUP BY 1, 2
        """)
                .bind("job", job)
                .bind("shares", shares)
                .bind("driver", driver)
                .bind("name", name)
                .bind("second", second)
                .map(ConstructorMapper.of(Grant.class))
                .findOne();
    }

    /** Returns false if it has expired. */
    public boolean renew(long token, boolean connected) {
        return store.execute(
                        "UPDATE fleet_leases SET renewed_at = clock_timestamp(), connected = ? WHERE token = ? AND ended IS NULL",
                        connected,
                        token)
                == 1;
    }

    /**
     * Hands in a second. One that has come before is ignored, and so is one from after the end of the lease.
     *
     * @param report null for a second without load
     */
    public void post(long token, long second, @Nullable TickReport report) {
        store.createUpdate("""
        WITH accepted AS (
            UPDATE fleet_leases SET reported = :second, transactions = transactions + :transactions
            WHERE token = :token AND reported < :second AND (ended IS NULL OR :second < ended)
            RETURNING job)
        INSERT INTO fleet_ticks (job, second, report) SELECT job, :second, :report FROM accepted WHERE :loaded
        """)
                .bind("token", token)
                .bind("second", second)
                .bind(
                        "transactions",
                        report == null ? 0 : Math.round(report.tick().transactions()))
                .bind("loaded", report != null)
                .bind("report", report == null ? new byte[0] : report.encode())
                .execute();
    }

    void giveBack(long token) {
        store.execute("UPDATE fleet_leases SET ended = reported + 1 WHERE token = ? AND ended IS NULL", token);
    }

    /** Takes the store's time from before this call, so that a store which stalls meanwhile expires nobody. */
    void expire(OffsetDateTime now, long second) {
        store.execute("""
        UPDATE fleet_leases SET ended = ?, expired = true WHERE token IN (
            SELECT token FROM fleet_leases WHERE job = ? AND ended IS NULL AND renewed_at < ? FOR UPDATE SKIP LOCKED)
        """, second, job, now.minus(TERM));
    }

    List<Held> open() {
        return held(
                "SELECT token, share, driver_name AS driver, connected, reported FROM fleet_leases WHERE job = ? AND ended IS NULL ORDER BY share");
    }

    /** Those that have expired since this was last asked. */
    List<Held> takeLost() {
        return held(
                "UPDATE fleet_leases SET told = true WHERE job = ? AND expired AND NOT told RETURNING token, share, driver_name AS driver, connected, reported");
    }

    private List<Held> held(String query) {
        return store.select(query, job).map(ConstructorMapper.of(Held.class)).list();
    }
}
