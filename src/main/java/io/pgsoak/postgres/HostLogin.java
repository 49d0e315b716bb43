package io.pgsoak.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.config.connection.ConnectionString.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGProperty;

/** One host of a connection string, and the steps that libpq takes to log in there. */
final class HostLogin {
    private static final Driver DRIVER = new Driver();

    /** Where builds of libpq look for a socket: those of Linux distributions, and all others. */
    private static final List<String> SOCKET_DIRECTORIES = List.of("/var/run/postgresql", "/tmp");

    private static final String DEFAULT_SOCKET_DIRECTORY =
            SOCKET_DIRECTORIES.get(Files.isDirectory(Path.of(SOCKET_DIRECTORIES.get(0))) ? 0 : 1);

    static {
        // Given no password, the driver would read the file itself, by other rules.
        System.setProperty("org.postgresql.pgpassfile", "/dev/null");
    }

    private final ConnectionString target;
    private final Address address;

    /** The address that last let us in. It differs from the given one only where no host was given. */
    private volatile Address reached;

    /** What the password file last gave. It may be empty or missing for a moment while it is rewritten. */
    private volatile @Nullable String filePassword;

    /** Why the password file could not be used the last time; empty if it could. */
    private volatile String fileProblem = "";

    HostLogin(ConnectionString target, Address address) {
        this.target = target;
        this.address = address;
        reached = address;
        password();
    }

    Address reached() {
        return reached;
    }

    /** As in libpq, the password file is read for each login, so that it can be corrected during a run. */
    @Nullable
    String password() {
        if (target.password() != null) {
            return target.password();
        }
        String named = target.properties().get(ConnectionString.PASSWORD_FILE);
        Path file = named != null
                ? Path.of(named)
                : Path.of(ClientFiles.home(target.properties().get(ConnectionString.HOME)), ".pgpass");
        try {
            for (String host : namesInPasswordFile()) {
                Optional<String> found =
                        PasswordFile.find(file, host, address.port(), Database.nameOf(target), Database.userOf(target));
                if (found.isPresent()) {
                    filePassword = found.get();
                    break;
                }
            }
            fileProblem = "";
        } catch (IOException e) {
            fileProblem = String.valueOf(e.getMessage());
        }
        return filePassword;
    }

    /** libpq calls its default socket directory localhost. Which one that is depends on its build. */
    private List<String> namesInPasswordFile() {
        String name = address.name() == null ? address.host() : address.name();
        if (name.equals(DEFAULT_SOCKET_DIRECTORY)) {
            return List.of("localhost", name);
        }
        return SOCKET_DIRECTORIES.contains(name) ? List.of(name, "localhost") : List.of(name);
    }

    Connection open(Properties settings) throws SQLException {
        Properties login = copy(settings);
        String password = password();
        if (password != null) {
            PGProperty.PASSWORD.set(login, password);
        }
        try {
            return address.isSocket()
                    ? overSocket(address, login)
                    : address.isDefault() ? local(login) : overTcp(login);
        } catch (SQLException e) {
            if (password == null
                    && !fileProblem.isEmpty()
                    && Failures.describe(e).contains("password")) {
                throw new SQLException("the server asks for a password, but " + fileProblem, e.getSQLState());
            }
            throw Failures.withoutOptions(e, target);
        }
    }

    /** With no host given: the default socket, or else localhost. */
    private Connection local(Properties login) throws SQLException {
        Address socket = new Address(DEFAULT_SOCKET_DIRECTORY, address.port());
        SQLException refusal = null;
        if (Files.exists(socketFile(socket))) {
            try {
                Connection connection = overSocket(socket, login);
                reached = socket;
                return connection;
            } catch (SQLException e) {
                if (!SqlStates.of(e).equals(SqlStates.CANNOT_CONNECT) && !SqlStates.isAuthenticationFailure(e)) {
                    throw e;
                }
                refusal = e;
            }
        }
        try {
            Connection connection = overTcp(login);
            reached = address;
            return connection;
        } catch (SQLException e) {
            throw refusal != null && SqlStates.of(e).equals(SqlStates.CANNOT_CONNECT) ? refusal : e;
        }
    }

    /** libpq encrypts nothing on a socket, whatever it is told. */
    private Connection overSocket(Address socket, Properties settings) throws SQLException {
        requirePeer(socketFile(socket));
        Properties login = copy(settings);
        PGProperty.SOCKET_FACTORY.set(login, DriverSockets.class.getName());
        PGProperty.SOCKET_FACTORY_ARG.set(login, socketFile(socket).toString());
        PGProperty.SSL_MODE.set(login, "disable");
        return connect("localhost", login);
    }

    private void requirePeer(Path socket) throws SQLException {
        String required = target.properties().get("requirepeer");
        try {
            if (required != null && !Files.getOwner(socket).getName().equals(required)) {
                throw new SQLException("the socket belongs to another user than requirepeer names", SqlStates.REJECTED);
            }
        } catch (IOException e) {
            throw new SQLException("there is no socket " + socket, SqlStates.CANNOT_CONNECT);
        }
    }

    /** The driver tries only the first of a name's addresses. */
    private Connection overTcp(Properties settings) throws SQLException {
        Properties login = copy(settings);
        PemTls.install(login, address.isDefault() ? address.host() : address.name());
        try {
            return negotiate(address.host(), login);
        } catch (SQLException first) {
            for (String other :
                    SqlStates.of(first).equals(SqlStates.CANNOT_CONNECT) ? otherAddresses() : List.<String>of()) {
                try {
                    return negotiate(other, login);
                } catch (SQLException e) {
                    if (!SqlStates.of(e).equals(SqlStates.CANNOT_CONNECT)) {
                        throw e;
                    }
                }
            }
            throw first;
        }
    }

    private List<String> otherAddresses() {
        try {
            return Stream.of(InetAddress.getAllByName(address.host()))
                    .skip(1)
                    .map(InetAddress::getHostAddress)
                    .toList();
        } catch (UnknownHostException e) {
            return List.of();
        }
    }

    /** Where TLS is only preferred and cannot be set up, libpq goes on without it, and the driver does not. */
    private Connection negotiate(String host, Properties login) throws SQLException {
        try {
            return connect(host, login);
        } catch (SQLException withTls) {
            if (!Failures.isOfTls(withTls)
                    || !login.getProperty(PGProperty.SSL_MODE.getName(), "prefer")
                            .equals("prefer")) {
                throw withTls;
            }
            Properties plain = copy(login);
            PGProperty.SSL_MODE.set(plain, "disable");
            try {
                return connect(host, plain);
            } catch (SQLException e) {
                throw SqlStates.of(e).equals(SqlStates.INVALID_AUTHORIZATION) ? withTls : e;
            }
        }
    }

    private Connection connect(String host, Properties login) throws SQLException {
        String url = "jdbc:postgresql://" + new Address(host, address.port()) + "/"
                + URLEncoder.encode(Database.nameOf(target), UTF_8);
        return Optional.ofNullable(DRIVER.connect(url, login))
                .orElseThrow(() -> new SQLException(
                        "The JDBC driver does not accept these connection settings", SqlStates.INVALID_PARAMETER));
    }

    private static Path socketFile(Address socket) {
        return Path.of(socket.host(), ".s.PGSQL." + socket.port());
    }

    private static Properties copy(Properties properties) {
        Properties copy = new Properties();
        copy.putAll(properties);
        return copy;
    }
}
