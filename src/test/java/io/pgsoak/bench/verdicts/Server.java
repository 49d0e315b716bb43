package io.pgsoak.bench.verdicts;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.server.PrivateServer;
import io.pgsoak.postgres.server.ServerFiles;
import io.pgsoak.postgres.server.ServerTuning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;

/** One seed's PostgreSQL, on loopback. */
final class Server {
    static final String DATABASE = "shop";
    static final String OTHER_DATABASE = "postgres";
    static final String LOG_FILE = "postgresql.log";

    private static final String OWNER = "shop";
    private static final Map<String, String> SETTINGS = Map.ofEntries(
            Map.entry("fsync", "off"),
            Map.entry("shared_buffers", "48MB"),
            Map.entry("maintenance_work_mem", "64MB"),
            Map.entry("max_wal_size", "1GB"),
            Map.entry("max_prepared_transactions", "2"),
            Map.entry("random_page_cost", "1.1"),
            Map.entry("jit", "off"),
            Map.entry("log_filename", LOG_FILE),
            Map.entry("log_rotation_age", "0"),
            Map.entry("log_timezone", "UTC"),
            Map.entry("log_min_duration_statement", Observed.LOGGED_MILLIS + "ms"));

    private final Path directory;
    private final Map<String, String> settings = new HashMap<>(SETTINGS);
    private final String password = UUID.randomUUID().toString();
    private PrivateServer running;
    private ConnectionString address;

    Server(Path directory) {
        this.directory = directory;
    }

    /** Makes a stopped server to copy, which is cheaper than an initdb for each seed. */
    static void createTemplate(Path template) throws IOException, InterruptedException {
        PrivateServer.start(template, null, new ServerTuning(false, 0, SETTINGS))
                .close();
        ServerFiles.removeLogs(template);
    }

    void create(Path template, Load load) throws InterruptedException, SQLException {
        ServerFiles.copy(template, directory);
        settings.putAll(load.settings);
        start();
        address = running.address();
        settings.put("port", Integer.toString(port()));
        try (Connection connection = connect(OTHER_DATABASE)) {
            execute(
                    connection,
                    "CREATE ROLE %1$s LOGIN PASSWORD '%2$s' %3$s; CREATE DATABASE %4$s OWNER %1$s"
                            .formatted(OWNER, password, load.superuser ? "SUPERUSER" : "IN ROLE pg_monitor", DATABASE));
        }
        if (load.statementStatistics) {
            try (Connection connection = connect(DATABASE)) {
                execute(connection, "CREATE EXTENSION pg_stat_statements SCHEMA public");
            }
        }
    }

    synchronized void start() throws InterruptedException {
        running = PrivateServer.start(directory, null, new ServerTuning(false, 0, settings));
    }

    synchronized void stop() {
        running.close();
    }

    /** Ends it, whatever its state, and keeps nothing but its logs. */
    synchronized void remove(Path logs) throws InterruptedException {
        try {
            ServerFiles.copyLogs(directory, logs);
        } finally {
            ServerFiles.remove(directory);
        }
    }

    synchronized Path logFile() {
        return running.logDirectory().resolve(LOG_FILE);
    }

    String ownersUrl() {
        return "postgres://" + OWNER + "@127.0.0.1:" + port() + "/" + DATABASE;
    }

    String ownersPassword() {
        return password;
    }

    /** As the superuser. */
    Connection connect(String database) throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("user", address.user());
        properties.setProperty("password", address.password());
        properties.setProperty("ApplicationName", "psql");
        properties.setProperty("currentSchema", "pgsoak");
        // As from psql: the extended protocol would leave an idle transaction with a snapshot.
        properties.setProperty("preferQueryMode", "simple");
        return DriverManager.getConnection("jdbc:postgresql://127.0.0.1:" + port() + "/" + database, properties);
    }

    /** Runs one of PostgreSQL's client programs as the superuser, and throws if it fails. */
    void client(Path directory, String... command) throws IOException, InterruptedException {
        Map<String, String> environment = new HashMap<>(new Database(address).clientEnvironment());
        environment.put("PGDATABASE", DATABASE);
        String[] own = command.clone();
        own[0] = running.installation().binDir().resolve(command[0]).toString();
        Path log = Files.createTempFile(directory, command[0], ".log");
        ProcessBuilder builder = new ProcessBuilder(own)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            if (process.waitFor() != 0) {
                throw new IOException(command[0] + " has failed; see " + log);
            }
        } finally {
            process.destroy();
        }
    }

    /** Ends what outlives a session and would keep dead rows, and rebuilds every table and index. */
    void vacuumFull() throws SQLException {
        try (Connection connection = connect(DATABASE)) {
            execute(connection, "SET commit_delay = 0");
            for (String name : column(connection, "SELECT quote_literal(gid) FROM pg_prepared_xacts")) {
                execute(connection, "ROLLBACK PREPARED " + name);
            }
            execute(connection, "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots");
            // A throttled ANALYZE has a snapshot.
            execute(connection, "ALTER SYSTEM SET autovacuum = off; SELECT pg_reload_conf()");
            execute(
                    connection,
                    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                            + " WHERE datname IS NOT NULL AND pid <> pg_backend_pid()");
            execute(connection, "SELECT pg_sleep(0.5); VACUUM FULL");
        }
    }

    /** Runs statements one by one. */
    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String one : sql.split("; ", -1)) {
                statement.execute(one);
            }
        }
    }

    static List<String> column(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }

    private int port() {
        return address.addresses().get(0).port();
    }
}
