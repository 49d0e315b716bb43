package io.pgsoak.postgres;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.SoakException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.SqlStatements;
import org.jdbi.v3.core.statement.TemplateEngine;
import org.postgresql.PGProperty;
import org.slf4j.LoggerFactory;

/** A database. Each call opens a new connection, in autocommit. */
public final class Database {
    /**
     * Has the server drop a session within a minute if the network has lost it. Otherwise it would keep its connection slot
     * and its locks for hours. The kernel sends no probe while an answer is unacknowledged, so that has a timeout of its own.
     */
    public static final String KEEP_ALIVE =
            "SELECT set_config('tcp_keepalives_idle', '30', false), set_config('tcp_keepalives_interval', '5', false), set_config('tcp_keepalives_count', '6', false), set_config('tcp_user_timeout', '60s', false)";

    /** How long a server may take to accept a connection, and then to answer each step of the login. */
    private static final String CONNECT_SECONDS = "10";

    private static final int SMALL_SEND_BUFFER = 1024;

    private final ConnectionString address;
    private final HostChoice hosts;
    private final Properties properties = new Properties();

    private final String tag;

    private final SessionTimeZone timeZone;

    public Database(ConnectionString address) {
        this(address, "", new SessionTimeZone(address));
    }

    private Database(ConnectionString address, String tag, SessionTimeZone timeZone) {
        this.tag = tag;
        this.address = address;
        this.timeZone = timeZone;
        hosts = new HostChoice(address);
        PGProperty.TCP_KEEP_ALIVE.set(properties, true);
        PGProperty.SOCKET_FACTORY.set(properties, DriverSockets.class.getName());
        PGProperty.CONNECT_TIMEOUT.set(properties, CONNECT_SECONDS);
        // libpq's connect_timeout covers the login too. The driver's ends once the kernel has accepted the connection.
        String given = address.properties().getOrDefault(PGProperty.CONNECT_TIMEOUT.getName(), "");
        PGProperty.SOCKET_TIMEOUT.set(properties, given.matches("[1-9][0-9]{0,5}") ? given : CONNECT_SECONDS);
        PGProperty.PREPARE_THRESHOLD.set(properties, 1);
        // Lets the driver send its settings with the login, which saves a round trip.
        PGProperty.ASSUME_MIN_SERVER_VERSION.set(properties, "13");
        properties.putAll(address.properties());
        PGProperty.USER.set(properties, userOf(address));
    }

    static String userOf(ConnectionString address) {
        return requireNonNullElse(address.user(), System.getProperty("user.name"));
    }

    static String nameOf(ConnectionString address) {
        return requireNonNullElse(address.database(), userOf(address));
    }

    /** The variables that make PostgreSQL's own clients connect here, in the same way. They may hold secrets. */
    public Map<String, String> clientEnvironment() {
        List<HostLogin> order = hosts.inOrder();
        // One variable cannot hold a password for each host. The clients then read the password file themselves.
        List<Optional<String>> passwords = order.stream()
                .map(host -> Optional.ofNullable(host.password()))
                .distinct()
                .toList();
        ConnectionString resolved = new ConnectionString(
                order.stream().map(HostLogin::reached).toList(),
                nameOf(address),
                userOf(address),
                passwords.size() == 1 ? passwords.get(0).orElse(null) : null,
                address.properties());
        return (hosts.hasChosenByDefault() ? resolved.with(ConnectionString.SESSION_KIND, "read-write") : resolved)
                .variables();
    }

    public ConnectionString address() {
        return address;
    }

    /** The same, with connections that prepare no statement beyond one execution. */
    public Database unprepared() {
        return new Database(address.with(PGProperty.PREPARE_THRESHOLD.getName(), "0"), tag, timeZone);
    }

    /** The same, with some text after the {@code application_name} of each connection. */
    public Database tagged(String text) {
        return new Database(address, text, timeZone);
    }

    /** The hosts and the database, for messages. */
    public String place() {
        return address.place();
    }

    /**
     * Opens a connection whose statements may take as long as they need.
     *
     * @param purpose shown in {@code application_name}, after "pgsoak"
     */
    public Connection connect(String purpose) throws SQLException {
        return connect(purpose, new Properties());
    }

    /** The same for one of thousands. It takes 7 kB less, and sends a long statement in more pieces. */
    public Connection connectSmall(String purpose) throws SQLException {
        Properties login = new Properties();
        PGProperty.MAX_SEND_BUFFER_SIZE.set(login, SMALL_SEND_BUFFER);
        return connect(purpose, login);
    }

    private Connection connect(String purpose, Properties login) throws SQLException {
        login.putAll(properties);
        // A name in the URL is for the load. The samplers know each other by theirs.
        if (!purpose.equals("load") || !PGProperty.APPLICATION_NAME.isPresent(login)) {
            PGProperty.APPLICATION_NAME.set(login, "pgsoak " + purpose);
        }
        PGProperty.APPLICATION_NAME.set(login, PGProperty.APPLICATION_NAME.getOrNull(login) + tag);
        Connection connection = DriverSockets.watched(this, login, () -> hosts.connect(login));
        try {
            timeZone.applyTo(connection);
        } catch (SQLException e) {
            connection.close();
            throw Failures.withoutOptions(e, address);
        }
        if (!address.properties().containsKey(PGProperty.SOCKET_TIMEOUT.getName())) {
            connection.setNetworkTimeout(Runnable::run, 0);
        }
        return connection;
    }

    /** Changes whenever another host is found to accept writes, so that older connections are to the wrong one. */
    public int failovers() {
        return hosts.changes();
    }

    /** Whether it is reached through a Unix socket. */
    public boolean isOverSocket() {
        return hosts.inOrder().stream().anyMatch(host -> host.reached().isSocket());
    }

    public boolean hasSeveralHosts() {
        return hosts.hasChoice();
    }

    /** Finds out which host accepts writes now. */
    public void lookForFailover() {
        try {
            connect("sampler").close();
        } catch (SQLException e) {
            LoggerFactory.getLogger(Database.class).debug("No host accepts writes just now.", e);
        }
    }

    public Jdbi jdbi(String purpose) {
        Jdbi jdbi = Jdbi.create(() -> connect(purpose));
        jdbi.getConfig(SqlStatements.class)
                .setTemplateEngine(TemplateEngine.NOP)
                .setUnusedBindingAllowed(true);
        return jdbi;
    }

    /**
     * Does a short piece of work on a connection of its own.
     *
     * @param failure how the message begins if it fails
     */
    public <T> T ask(String purpose, String failure, Function<Handle, T> work) {
        try (Handle handle = jdbi(purpose).open()) {
            return work.apply(handle);
        } catch (JdbiException e) {
            throw Failures.explain(failure, e);
        }
    }

    /** Connects once, and refuses a server that pgsoak cannot work with. */
    public ServerVersion checkServer() {
        ServerVersion version;
        try (Handle handle = jdbi("set-up").open()) {
            if (Pooling.behind(this) != Pooling.NONE) {
                throw SoakException.badInput(
                        place() + " is a pooler that shares its sessions, and sampling needs sessions of its own.",
                        "Give the server itself as --url, and the pooler with --set target.entryPoints=URL.");
            }
            version = ServerVersion.of(handle);
        } catch (JdbiException | SQLException e) {
            throw Failures.explain("Cannot connect to " + place(), e);
        }
        if (version.major() < ServerVersion.OLDEST) {
            throw SoakException.unable(
                    place() + " runs PostgreSQL " + version.text() + ".",
                    "pgsoak needs version " + ServerVersion.OLDEST + " or later.");
        }
        return version;
    }
}
