package io.pgsoak.pg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.SoakException;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.SqlStatements;
import org.jdbi.v3.core.statement.TemplateEngine;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.postgresql.jdbcurlresolver.PgPassParser;
import org.slf4j.LoggerFactory;

/** A database. Each call opens a new connection, in autocommit. */
public final class Database {
    /**
     * Has the server drop a session within a minute if the network has lost it. Otherwise it would keep its connection slot
     * and its locks for hours.
     */
    public static final String KEEP_ALIVE =
            "SELECT set_config('tcp_keepalives_idle', '30', false), set_config('tcp_keepalives_interval', '5', false), set_config('tcp_keepalives_count', '6', false)";

    private static final Driver DRIVER = new Driver();

    /** How long a server may take to accept a connection, and then to answer each step of the login. */
    private static final String CONNECT_SECONDS = "10";

    private final ConnectionString address;
    private final HostChoice hosts;
    private final Properties properties = new Properties();

    private final String tag;

    /** What the password file last gave. */
    private volatile @Nullable String filePassword;

    public Database(ConnectionString address) {
        this(address, "");
    }

    private Database(ConnectionString address, String tag) {
        this.tag = tag;
        this.address = address;
        String user = requireNonNullElse(address.user(), System.getProperty("user.name"));
        String name = requireNonNullElse(address.database(), user);
        ConnectionString.Address first = address.addresses().get(0);

        PGProperty.TCP_KEEP_ALIVE.set(properties, true);
        PGProperty.SOCKET_FACTORY.set(properties, TcpSockets.class.getName());
        PGProperty.CONNECT_TIMEOUT.set(properties, CONNECT_SECONDS);
        // libpq's connect_timeout covers the login too. The driver's ends once the kernel has accepted the connection.
        String given = address.properties().getOrDefault(PGProperty.CONNECT_TIMEOUT.getName(), "");
        PGProperty.SOCKET_TIMEOUT.set(properties, given.matches("[1-9][0-9]{0,5}") ? given : CONNECT_SECONDS);
        PGProperty.PREPARE_THRESHOLD.set(properties, 1);
        // Lets the driver send its settings with the login, which saves a round trip.
        PGProperty.ASSUME_MIN_SERVER_VERSION.set(properties, "13");
        if (first.isSocket()) {
            PGProperty.SOCKET_FACTORY.set(properties, "org.newsclub.net.unix.AFUNIXSocketFactory$FactoryArg");
            PGProperty.SOCKET_FACTORY_ARG.set(properties, first.host() + "/.s.PGSQL." + first.port());
            PGProperty.SSL_MODE.set(properties, "disable");
        }

        properties.putAll(address.properties());
        PemTls.offer(properties);
        PGProperty.USER.set(properties, user);
        String host = first.isSocket() ? "localhost" : first.host();
        filePassword = address.password() == null ? readPasswordFile(address) : null;
        List<String> places = first.isSocket()
                ? List.of(host + ":" + first.port())
                : address.addresses().stream().map(Object::toString).toList();
        // Whoever says which kind of host is wanted leaves the choice to the driver.
        hosts = new HostChoice((PGProperty.TARGET_SERVER_TYPE.isPresent(properties)
                                && !"primary".equals(PGProperty.TARGET_SERVER_TYPE.getOrNull(properties))
                        ? Stream.of(String.join(",", places))
                        : places.stream())
                .map(place -> "jdbc:postgresql://" + place + "/" + URLEncoder.encode(name, UTF_8))
                .toList());
        if (hosts.hasChoice()) {
            properties.remove(PGProperty.TARGET_SERVER_TYPE.getName());
        }
    }

    /** The settings for a login. As in libpq, the password file is read for each, so that it can be mended during a run. */
    private Properties login() {
        Properties login = new Properties();
        login.putAll(properties);
        String password = address.password();
        if (password == null) {
            // A file that is being rewritten may be empty or missing for a moment.
            password = Optional.ofNullable(readPasswordFile(address)).orElse(filePassword);
            filePassword = password;
        }
        if (password != null) {
            PGProperty.PASSWORD.set(login, password);
        }
        return login;
    }

    /** The driver reads libpq's password file, but looks for it under the JVM's idea of home, not under $HOME. */
    private static @Nullable String readPasswordFile(ConnectionString address) {
        String user = requireNonNullElse(address.user(), System.getProperty("user.name"));
        ConnectionString.Address first = address.addresses().get(0);
        String home = requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
        String file = address.properties().getOrDefault(ConnectionString.PASSWORD_FILE, home + "/.pgpass");
        synchronized (Database.class) {
            System.setProperty("org.postgresql.pgpassfile", file);
            return PgPassParser.getPassword(
                    first.isSocket() ? "localhost" : first.host(),
                    Integer.toString(first.port()),
                    requireNonNullElse(address.database(), user),
                    user);
        }
    }

    /** The variables that make PostgreSQL's own clients connect here. They may hold the password. */
    public Map<String, String> clientEnvironment() {
        String user = requireNonNull(PGProperty.USER.getOrNull(properties));
        Map<String, String> variables = new HashMap<>();
        variables.put(
                "PGHOST",
                address.addresses().stream().map(ConnectionString.Address::host).collect(Collectors.joining(",")));
        variables.put(
                "PGPORT",
                address.addresses().stream()
                        .map(host -> Integer.toString(host.port()))
                        .collect(Collectors.joining(",")));
        variables.put("PGUSER", user);
        variables.put("PGDATABASE", requireNonNullElse(address.database(), user));
        Properties login = login();
        for (String name : List.of("password", "sslmode", "sslcert", "sslkey", "sslrootcert")) {
            Optional.ofNullable(login.getProperty(name))
                    .ifPresent(value -> variables.put("PG" + Ascii.toUpperCase(name), value));
        }
        return variables;
    }

    public ConnectionString address() {
        return address;
    }

    /** The same, with connections that prepare no statement beyond one execution. */
    public Database unprepared() {
        return new Database(address.with(PGProperty.PREPARE_THRESHOLD.getName(), "0"), tag);
    }

    /** The same, with some text after the {@code application_name} of each connection. */
    public Database tagged(String text) {
        return new Database(address, text);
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
        Properties login = login();
        // A name in the URL is for the load. The samplers know each other by theirs.
        if (!purpose.equals("load") || !PGProperty.APPLICATION_NAME.isPresent(login)) {
            PGProperty.APPLICATION_NAME.set(login, "pgsoak " + purpose);
        }
        PGProperty.APPLICATION_NAME.set(login, PGProperty.APPLICATION_NAME.getOrNull(login) + tag);
        Connection connection = hosts.connect(url -> Optional.ofNullable(DRIVER.connect(url, login))
                .orElseThrow(() -> new SQLException(
                        "The JDBC driver does not accept these connection settings", SqlStates.INVALID_PARAMETER)));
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
        return address.addresses().get(0).isSocket();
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

    /** Connects once, and refuses a server that pgsoak cannot work with. */
    public ServerVersion greet() {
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
