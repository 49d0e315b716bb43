package io.pgsoak.postgres;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.SocketFactory;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGProperty;

/**
 * The driver's sockets. Its {@code tcpKeepAlive} leaves the timing to the kernel, which sends the first probe after two
 * hours. For so long would a statement with no time limit wait for a server that has dropped its session.
 */
public final class DriverSockets extends SocketFactory {
    /** As {@link Database#KEEP_ALIVE} sets them at the other end. */
    private static final Map<SocketOption<Integer>, Integer> PROBES = Map.of(
            ExtendedSocketOptions.TCP_KEEPIDLE, 30,
            ExtendedSocketOptions.TCP_KEEPINTERVAL, 5,
            ExtendedSocketOptions.TCP_KEEPCOUNT, 6);

    /** The driver passes a factory nothing but text, so the sockets of each login in progress go by a name. */
    private static final Map<String, AtomicReference<WatchedSocket>> LOGINS = new ConcurrentHashMap<>();

    private static final AtomicLong LOGIN_NUMBERS = new AtomicLong();
    private static final String LOGIN = "pgsoakLogin";

    /** Connects with the properties that it has been given. */
    @FunctionalInterface
    interface Login {
        Connection connect() throws SQLException;
    }

    private final @Nullable String unixPath;
    private final AtomicReference<WatchedSocket> latest;

    /** The driver calls this, with the properties of the connection. */
    public DriverSockets(Properties connection) {

        unixPath = PGProperty.SOCKET_FACTORY_ARG.getOrNull(connection);
        latest = LOGINS.getOrDefault(connection.getProperty(LOGIN, ""), new AtomicReference<>());
    }

    /** Logs in, and has the {@link Watchdog} watch the connection. */
    static Connection watched(Database server, Properties properties, Login login) throws SQLException {
        String number = Long.toString(LOGIN_NUMBERS.incrementAndGet());
        AtomicReference<WatchedSocket> latest = new AtomicReference<>();
        properties.setProperty(LOGIN, number);
        LOGINS.put(number, latest);
        try {
            Connection connection = login.connect();
            WatchedSocket socket = latest.get();
            if (socket != null) {
                Watchdog.watch(
                        server,
                        socket,
                        connection.unwrap(PGConnection.class).getBackendPID(),
                        properties.getProperty(PGProperty.APPLICATION_NAME.getName(), ""));
            }
            return connection;
        } finally {
            LOGINS.remove(number);
        }
    }

    @Override
    public Socket createSocket() throws IOException {
        WatchedSocket socket = unixPath == null ? tcp() : new UnixSocket(unixPath);
        latest.set(socket);
        return socket;
    }

    private WatchedSocket tcp() throws IOException {
        WatchedSocket socket = new WatchedSocket();
        try {
            for (Map.Entry<SocketOption<Integer>, Integer> probe : PROBES.entrySet()) {
                if (socket.supportedOptions().contains(probe.getKey())) {
                    socket.setOption(probe.getKey(), probe.getValue());
                }
            }
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return connected(new InetSocketAddress(0), new InetSocketAddress(host, port));
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return connected(new InetSocketAddress(0), new InetSocketAddress(host, port));
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) throws IOException {
        return connected(new InetSocketAddress(localHost, localPort), new InetSocketAddress(host, port));
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) throws IOException {
        return connected(new InetSocketAddress(localHost, localPort), new InetSocketAddress(host, port));
    }

    private Socket connected(SocketAddress local, SocketAddress remote) throws IOException {
        Socket socket = createSocket();
        try {
            socket.bind(local);
            socket.connect(remote);
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }
}
