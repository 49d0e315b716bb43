package io.pgsoak.doctor;

import static java.util.Objects.requireNonNull;

import io.pgsoak.config.Config;
import io.pgsoak.model.Node;
import io.pgsoak.model.Words;
import io.pgsoak.pg.Database;
import io.pgsoak.pg.ServerVersion;
import io.pgsoak.pg.Sql;
import io.pgsoak.pg.Topology;
import io.pgsoak.sample.Probe;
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
import org.slf4j.LoggerFactory;

/** What the checks look at: the settings, the host, and the target through one connection that cannot write. */
public final class Patient implements AutoCloseable {
    private static final int NETWORK_MILLIS = 5000;

    private final Config config;
    private final Demand demand;
    private final Database database;
    private final Host host;
    private @Nullable Handle handle;
    private @Nullable JdbiException unreachable;
    private boolean readOnly;
    private Optional<LocalServer> local = Optional.empty();

    Patient(Config config, Demand demand, Database database, Host host) {
        this.config = config;
        this.demand = demand;
        this.database = database;
        this.host = host;
    }

    public Config config() {
        return config;
    }

    public Demand demand() {
        return demand;
    }

    public Host host() {
        return host;
    }

    public String place() {
        return database.place();
    }

    public Path dataDir() {
        return Path.of(config.dataDir()).toAbsolutePath().normalize();
    }

    /** The one row of a query in {@code NAME.sql}. */
    public Answer ask(String name) {
        return new Answer(session()
                .createQuery(Sql.file(Patient.class, name + ".sql"))
                .bind("schema", config.target().schema())
                .mapToMap()
                .one());
    }

    /** The most that the WAL can take by now, for a user who may not list it. */
    public double walBound() {
        return samplerRows("wal_bound").get(0).number("bytes");
    }

    /** None unless it runs on this host, with every node if it is a cluster, and the user may ask where its files are. */
    public Optional<ServerDisks> disks() {
        return local().filter(unused -> Topology.nodes(database).stream().allMatch(this::isLocal))
                .map(server -> ServerDisks.of(
                        server,
                        samplerRows("tablespaces").stream()
                                .map(row -> new ServerDisks.Tablespace(
                                        String.valueOf(row.columns.get("location")), row.is("holds_tables")))
                                .toList()))
                .filter(disks -> !disks.data().isEmpty());
    }

    private boolean isLocal(Topology.Member node) {
        try (Patient other = new Patient(config, demand, node.database(), host)) {
            return other.local().flatMap(LocalServer::dataDirectory).isPresent();
        }
    }

    private List<Answer> samplerRows(String name) {
        return session()
                .createQuery(Sql.file(Probe.class, name + "." + ServerVersion.OLDEST + ".sql"))
                .bind("schema", config.target().schema())
                .mapToMap()
                .map(Answer::new)
                .list();
    }

    /** Whether the load goes through poolers or routers. */
    public boolean hasOtherEntrances() {
        return !config.scale().entryPoints().isEmpty()
                || nodes().stream().anyMatch(node -> node.role() == Node.Role.ROUTER);
    }

    /** None unless the target is a cluster. */
    public List<Node> nodes() {
        session();
        return Topology.nodes(database).stream().map(Topology.Member::node).toList();
    }

    /** Whether a session of the run would be refused its writes. */
    public boolean isReadOnly() {
        session();
        return readOnly;
    }

    /** The server's process, if it runs on this host. */
    public Optional<LocalServer> local() {
        session();
        return local;
    }

    /** A row. */
    public record Answer(Map<String, Object> columns) {
        public boolean has(String column) {
            return columns.get(column) != null;
        }

        public boolean is(String column) {
            return Boolean.TRUE.equals(columns.get(column));
        }

        public long whole(String column) {
            return Math.round(number(column));
        }

        public double number(String column) {
            return ((Number) requireNonNull(columns.get(column), column)).doubleValue();
        }

        public String text(String column) {
            return Words.oneLine(Objects.toString(columns.get(column), ""));
        }
    }

    @Override
    public void close() {
        if (handle != null) {
            try {
                handle.close();
            } catch (JdbiException e) {
                LoggerFactory.getLogger(Patient.class).debug("The doctor's connection was already lost.", e);
            }
        }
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
            opened.createQuery("SELECT set_config('default_transaction_read_only', 'on', false)")
                    .mapTo(String.class)
                    .one();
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
