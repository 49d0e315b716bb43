package io.pgsoak.run.doctor;

import static java.util.Objects.requireNonNull;

import io.pgsoak.config.Config;
import io.pgsoak.model.Format;
import io.pgsoak.os.Quietly;
import io.pgsoak.postgres.Citus;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.ServerVersion;
import io.pgsoak.postgres.Sql;
import io.pgsoak.sample.SamplerConnection;
import io.pgsoak.sample.host.LocalServer;
import io.pgsoak.sample.host.ServerDisks;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** What the checks look at: the settings, the host, and the target through one connection that cannot write. */
final class CheckContext implements AutoCloseable {
    private static final int NETWORK_MILLIS = 5000;

    private final Config config;
    private final RunRequirements requirements;
    private final Database database;
    private final Host host;
    private @Nullable Handle handle;
    private @Nullable JdbiException unreachable;
    private boolean readOnly;
    private Optional<LocalServer> local = Optional.empty();

    CheckContext(Config config, RunRequirements requirements, Database database, Host host) {
        this.config = config;
        this.requirements = requirements;
        this.database = database;
        this.host = host;
    }

    Config config() {
        return config;
    }

    RunRequirements requirements() {
        return requirements;
    }

    Host host() {
        return host;
    }

    Database database() {
        return database;
    }

    String place() {
        return database.place();
    }

    Path dataDir() {
        return Path.of(config.dataDir()).toAbsolutePath().normalize();
    }

    /** The one row of a query in {@code NAME.sql}. */
    Answer ask(String name) {
        return new Answer(session()
                .createQuery(Sql.file(CheckContext.class, name + ".sql"))
                .bind("schema", config.target().schema())
                .mapToMap()
                .one());
    }

    /** The most that the WAL can take by now, for a user who may not list it. */
    double walBound() {
        return samplerRows("wal_bound").get(0).number("bytes");
    }

    /** None unless it runs on this host, with every node if it is a cluster, and the user may ask where its files are. */
    Optional<ServerDisks> disks() {
        return local().filter(unused -> Citus.databases(database).stream().allMatch(this::isLocal))
                .map(server -> ServerDisks.of(
                        server,
                        samplerRows("tablespaces").stream()
                                .map(row -> new ServerDisks.Tablespace(
                                        String.valueOf(row.columns.get("location")), row.is("holds_tables")))
                                .toList()))
                .filter(disks -> !disks.data().isEmpty());
    }

    private boolean isLocal(Database node) {
        try (CheckContext other = new CheckContext(config, requirements, node, host)) {
            return other.local().flatMap(LocalServer::dataDirectory).isPresent();
        }
    }

    private List<Answer> samplerRows(String name) {
        return session()
                .createQuery(Sql.file(SamplerConnection.class, name + "." + ServerVersion.OLDEST + ".sql"))
                .bind("schema", config.target().schema())
                .mapToMap()
                .map(Answer::new)
                .list();
    }

    /** Whether the load goes through poolers or routers. */
    boolean hasOtherEndpoints() {
        if (!config.scale().entryPoints().isEmpty()) {
            return true;
        }
        session();
        return !Citus.routers(database).isEmpty();
    }

    /** Zero unless the target is a cluster. */
    int nodeCount() {
        session();
        return Citus.databases(database).size();
    }

    /** Whether a session of the run would be refused its writes. */
    boolean isReadOnly() {
        session();
        return readOnly;
    }

    /** The server's process, if it runs on this host. */
    Optional<LocalServer> local() {
        session();
        return local;
    }

    /** A row. */
    record Answer(Map<String, Object> columns) {
        boolean has(String column) {
            return columns.get(column) != null;
        }

        boolean is(String column) {
            return Boolean.TRUE.equals(columns.get(column));
        }

        long whole(String column) {
            return Math.round(number(column));
        }

        double number(String column) {
            return ((Number) requireNonNull(columns.get(column), column)).doubleValue();
        }

        String text(String column) {
            return Format.oneLine(Objects.toString(columns.get(column), ""));
        }
    }

    @Override
    public void close() {
        Quietly.close(handle);
    }

    /** Connecting is tried once, so that a server that does not answer costs one wait and not one for each check. */
    private Handle session() {
        if (unreachable != null) {
            throw unreachable;
        }
        if (handle != null) {
            return handle;
        }
        try {
            Handle opened = database.jdbi("doctor").open();
            handle = opened;
            opened.getConnection().setNetworkTimeout(Runnable::run, NETWORK_MILLIS);
            Answer session = ask("session");
            readOnly = session.is("read_only");
            local = LocalServer.behind(
                    session.whole("pid"),
                    session.has("client_port") ? Long.valueOf(session.whole("client_port")) : null,
                    session.text("data_directory"));
            Sql.text(opened, "SELECT set_config('default_transaction_read_only', 'on', false)");
            return opened;
        } catch (SQLException e) {
            unreachable = new ConnectionException(e);
            throw unreachable;
        } catch (JdbiException e) {
            unreachable = e;
            throw e;
        }
    }
}
