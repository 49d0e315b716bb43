package io.pgsoak.postgres.server;

import com.sun.management.OperatingSystemMXBean;
import io.pgsoak.model.MemoryLimit;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How the private server differs from a stock one.
 *
 * @param shortIntervals whether the run is so short that it would see hardly any vacuum or checkpoint at the stock pace
 * @param connections how many the load needs
 * @param overrides the user's settings, which win
 * @param memoryBytes null for all that the machine has
 */
public record ServerTuning(
        boolean shortIntervals,
        int connections,
        Map<String, String> overrides,
        @Nullable Long memoryBytes) {
    private static final Duration SHORT_RUN = Duration.ofMinutes(15);
    private static final Map<String, String> SHORT_INTERVALS =
            Map.of("autovacuum_naptime", "5s", "checkpoint_timeout", "30s");
    private static final int STOCK_CONNECTIONS = 100;
    private static final int SPARE_CONNECTIONS = 20;
    private static final long MAX_SHARED_MEGABYTES = 2048;

    public ServerTuning {
        overrides = Map.copyOf(overrides);
    }

    public ServerTuning(boolean shortIntervals, int connections, Map<String, String> overrides) {
        this(shortIntervals, connections, overrides, null);
    }

    public static boolean isShort(@Nullable Duration run) {
        return run != null && run.compareTo(SHORT_RUN) < 0;
    }

    /** The settings that were shortened for a short run, and that the user has not set. */
    public SortedMap<String, String> shortened() {
        SortedMap<String, String> shortened = new TreeMap<>(shortIntervals ? SHORT_INTERVALS : Map.of());
        shortened.keySet().removeAll(overrides.keySet());
        return shortened;
    }

    /** The text of a configuration file. */
    String render(int port, Installation installation, @Nullable MemoryLimit limit) {
        long megabytes =
                ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize() >> 20;
        Map<String, String> settings = new TreeMap<>(shortened());
        settings.put("listen_addresses", "127.0.0.1");
        settings.put("port", Integer.toString(port));
        settings.put("unix_socket_directories", "");
        settings.put("max_connections", Integer.toString(Math.max(STOCK_CONNECTIONS, connections + SPARE_CONNECTIONS)));
        settings.put("shared_buffers", Math.max(128, Math.min(MAX_SHARED_MEGABYTES, megabytes / 4)) + "MB");
        settings.put("maintenance_work_mem", Math.max(64, Math.min(512, megabytes / 32)) + "MB");
        if (limit != null) {
            boolean direct = limit.method().equals(MemoryLimit.DIRECT_IO);
            long buffers = direct ? ServerMemory.mostForBuffers(limit.bytes()) : limit.bytes() / 4;
            settings.put("shared_buffers", (buffers >> 20) + "MB");
            settings.put("maintenance_work_mem", Math.max(8, Math.min(512, (limit.bytes() >> 20) / 32)) + "MB");
            settings.put("effective_cache_size", (ServerMemory.mostForBuffers(limit.bytes()) >> 20) + "MB");
            if (direct) {
                settings.put(MemoryLimit.DIRECT_IO, "data");
            }
        }
        settings.put("max_wal_size", "4GB");
        // One file for each day of the week, overwritten a week later.
        settings.put("logging_collector", "on");
        settings.put("log_filename", "postgresql-%a.log");
        settings.put("log_truncate_on_rotation", "on");
        settings.put("log_rotation_size", "0");
        settings.put("log_checkpoints", "on");
        settings.put("log_lock_waits", "on");
        settings.put("log_autovacuum_min_duration", "0");
        if (installation.hasLibrary(PrivateServer.STATEMENTS)) {
            settings.put("shared_preload_libraries", PrivateServer.STATEMENTS);
            settings.put("pg_stat_statements.track_planning", "on");
        }
        settings.putAll(overrides);
        return settings.entrySet().stream()
                .map(setting -> setting.getKey() + " = '"
                        + setting.getValue().replace("\\", "\\\\").replace("'", "''") + "'\n")
                .collect(Collectors.joining(
                        "",
                        "# pgsoak writes this file at each start. Use target.managed.settings to change it.\n",
                        ""));
    }
}
