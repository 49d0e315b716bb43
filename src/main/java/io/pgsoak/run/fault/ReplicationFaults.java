package io.pgsoak.run.fault;

import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.server.PrivateServer;
import java.time.Duration;
import java.util.Map;

/** The faults of standbys and replication slots. */
public final class ReplicationFaults {
    private ReplicationFaults() {}

    /** A standby that sent feedback through a slot is shut down, and the slot keeps its last {@code xmin}. */
    public static Fault abandonedStandby() {
        return Fault.intrusive("starts a standby", target -> {
            target.execute("SELECT pg_create_physical_replication_slot('slot1', true)");
            PrivateServer standby =
                    target.sandbox().standby(Map.of("primary_slot_name", "slot1", "hot_standby_feedback", "on"));
            target.await("the standby sends feedback", "SELECT FROM pg_replication_slots WHERE xmin IS NOT NULL");
            BackgroundLoad.churn(target);
            return () -> {
                standby.close();
                target.await("the slot is inactive", "SELECT FROM pg_replication_slots WHERE NOT active");
                return () -> target.execute("SELECT pg_drop_replication_slot('slot1')");
            };
        });
    }

    /** A snapshot on a standby, which its feedback makes the primary respect. */
    public static Fault standbyFeedback() {
        return Fault.intrusive("starts a standby", target -> {
            PrivateServer standby =
                    target.sandbox().standby(Map.of("hot_standby_feedback", "on", "max_standby_streaming_delay", "-1"));
            BackgroundLoad.churn(target);
            return () ->
                    target.hold(new Database(standby.address()), "BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT 1");
        });
    }

    /** The synchronous standby stops answering, so that no commit returns. */
    public static Fault stalledStandby() {
        return Fault.intrusive("starts a synchronous standby", target -> {
            PrivateServer standby = target.sandbox().standby(Map.of());
            target.set(Map.of("synchronous_standby_names", "*"));
            target.await("the standby is synchronous", "SELECT FROM pg_stat_replication WHERE sync_state = 'sync'");
            return () -> {
                standby.freeze();
                return standby::thaw;
            };
        });
    }

    /** A standby receives all WAL, and replays none. Takes false for the healthy twin. */
    public static Fault pausedReplay(boolean paused) {
        return Fault.intrusive("starts a standby", target -> {
            // Otherwise replay, once it is late, cancels the very statement that resumed it.
            Database standby = new Database(target.sandbox()
                    .standby(Map.of("max_standby_streaming_delay", "-1"))
                    .address());
            return !paused
                    ? Fault.Injection.NOTHING
                    : () -> {
                        target.hold(standby, "SELECT pg_wal_replay_pause()").undo();
                        return () -> target.hold(standby, "SELECT pg_wal_replay_resume()")
                                .undo();
                    };
        });
    }

    /** A replication slot that reserves WAL, and that nobody reads. */
    public static Fault unreadSlot() {
        return Fault.intrusive("leaves a replication slot, which would outlive pgsoak", target -> {
            BackgroundLoad.writeWal(target);
            return () -> {
                target.execute("SELECT pg_create_physical_replication_slot('slot1', true)");
                return () -> target.execute("SELECT pg_drop_replication_slot('slot1')");
            };
        });
    }

    /** A logical slot whose consumer confirms all that there is, once a second. */
    public static Fault liveLogicalSlot() {
        Map<String, String> settings = Map.of("wal_level", "logical");
        return Fault.intrusive("leaves a replication slot, which would outlive pgsoak", settings, target -> {
            BackgroundLoad.churn(target);
            return () -> {
                target.execute("SELECT pg_create_logical_replication_slot('slot1', 'pgoutput')");
                PeriodicStatement consumer = target.repeat(
                        Duration.ofSeconds(1),
                        turn -> "SELECT pg_replication_slot_advance('slot1', pg_current_wal_lsn())");
                return () -> {
                    consumer.close();
                    target.await("the slot is inactive", "SELECT FROM pg_replication_slots WHERE NOT active");
                    target.execute("SELECT pg_drop_replication_slot('slot1')");
                };
            };
        });
    }
}
