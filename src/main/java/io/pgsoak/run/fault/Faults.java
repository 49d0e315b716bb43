package io.pgsoak.run.fault;

import com.google.common.base.Splitter;
import io.pgsoak.os.ChildProcess;
import io.pgsoak.postgres.server.PrivateServer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** The faults that are one setting, one option of a table, one idle transaction, or one act on the whole server. */
public final class Faults {
    public static final Fault NOTHING = harmless((target, table) -> () -> {});
    public static final Fault AUTOVACUUM_OFF = setting(BackgroundLoad::churn, "autovacuum", "off");
    public static final Fault LONG_NAPTIME = setting(BackgroundLoad::churn, "autovacuum_naptime", "1h");
    public static final Fault TABLE_AUTOVACUUM_OFF = tableOption("autovacuum_enabled", "off");
    public static final Fault HIGH_THRESHOLD = tableOption("autovacuum_vacuum_scale_factor", "50");
    public static final Fault HELD_SNAPSHOT = idle("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");

    /** It has neither a snapshot nor an id. */
    public static final Fault IDLE_TRANSACTION = idle("BEGIN");

    /** The lock that vacuum needs. Writes go on, and it holds no snapshot. */
    public static final Fault CONFLICTING_LOCK = idle("BEGIN; LOCK %s IN SHARE UPDATE EXCLUSIVE MODE");

    /** On the table that the load needs most, as by a careless migration. */
    public static final Fault BLOCKING_LOCK = new Fault(
            Map.of(), Optional.empty(), target -> () -> target.hold("BEGIN", "LOCK " + target.busiestTable()));

    /** A thousandth of autovacuum's usual budget. */
    public static final Fault COST_THROTTLING =
            changing("autovacuum_vacuum_cost_limit", Map.of(), BackgroundLoad::churn, target -> () -> throttle(target));

    /** Each file of WAL forces a checkpoint. */
    public static final Fault SMALL_WAL = changing(
            "max_wal_size",
            Map.of(),
            BackgroundLoad::writeWal,
            target -> () -> target.set(Map.of("max_wal_size", "32MB", "min_wal_size", "32MB")));

    public static final Fault FAILING_ARCHIVER = changing(
            "archive_command",
            Map.of("archive_mode", "on", "archive_command", "exit 0"),
            BackgroundLoad::writeWal,
            target -> () -> target.set(Map.of("archive_command", "exit 1")));
    private static final int HOGS_PER_PROCESSOR = 4;

    private Faults() {}

    static Fault.Undo throttle(FaultTarget target) throws InterruptedException {
        Fault.Undo settings =
                target.set(Map.of("autovacuum_vacuum_cost_limit", "10", "autovacuum_vacuum_cost_delay", "100ms"));
        return () -> {
            settings.undo();
            target.restartVacuums();
        };
    }

    /** Takes the load that shows the fault. */
    private static Fault setting(Consumer<FaultTarget> load, String name, String value) {
        return changing(name, Map.of(), load, target -> () -> target.set(Map.of(name, value)));
    }

    private static Fault changing(
            String name,
            Map<String, String> atStart,
            Consumer<FaultTarget> load,
            Function<FaultTarget, Fault.Injection> change) {
        return Fault.intrusive("changes the server's " + name, atStart, target -> {
            load.accept(target);
            return change.apply(target);
        });
    }

    private static Fault tableOption(String name, String value) {
        return harmless((target, table) -> target.setOption(table, name, value));
    }

    private static Fault idle(String statements) {
        return harmless((target, table) -> target.hold(Splitter.on("; ")
                .splitToStream(statements)
                .map(statement -> statement.replace("%s", table))
                .toArray(String[]::new)));
    }

    /** One that touches only its own session and a table with many dead rows. */
    private static Fault harmless(BiFunction<FaultTarget, String, Fault.Undo> change) {
        return new Fault(Map.of(), Optional.empty(), target -> {
            String table = BackgroundLoad.churn(target);
            return () -> change.apply(target, table);
        });
    }

    /** Every process of the server is stopped, as in a paused virtual machine. */
    public static Fault frozenServer() {
        return Fault.intrusive("stops the server's processes with a signal", target -> {
            PrivateServer server = target.sandbox().server();
            return () -> {
                server.freeze();
                return server::thaw;
            };
        });
    }

    /** Other programs compete for every processor. */
    public static Fault cpuHog() {
        // A load that mostly waits for a slow disk would hardly miss the processors.
        Map<String, String> settings = Map.of("fsync", "off");
        return Fault.intrusive("takes the processors of the server's machine", settings, target -> {
            return () -> {
                List<ChildProcess> hogs = Stream.generate(() -> target.launchApart("sh", "-c", "while :; do :; done"))
                        .limit((long) HOGS_PER_PROCESSOR * Runtime.getRuntime().availableProcessors())
                        .toList();
                return () -> hogs.forEach(ChildProcess::close);
            };
        });
    }

    /** The counters of the database and of the server go back to zero. There is nothing to undo. */
    public static Fault resetStatistics() {
        return Fault.intrusive("resets the server's statistics", target -> {
            BackgroundLoad.churn(target);
            return () -> {
                target.execute("SELECT pg_stat_reset()", """
                    SELECT pg_stat_reset_shared(target)
                    FROM (VALUES ('bgwriter', 13), ('archiver', 13), ('wal', 14), ('io', 16), ('checkpointer', 17)) shared (target, since)
                    WHERE current_setting('server_version_num')::int / 10000 >= since""");
                return () -> {};
            };
        });
    }
}
