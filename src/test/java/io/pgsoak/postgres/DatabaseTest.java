package io.pgsoak.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.testing.PasswordFiles;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import jdk.net.ExtendedSocketOptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.PGConnection;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;

class DatabaseTest {
    @Test
    void itConnectsThroughAUnixSocketWithThePasswordFromAFile(@TempDir Path directory) throws IOException {
        TestDatabase admin = TestServer.shared().database("postgres");
        Path file = PasswordFiles.write(
                directory.resolve("pgpass"),
                "other:*:*:*:wrong\nlocalhost:" + admin.port() + ":*:pgsoak:"
                        + admin.address().password() + "\n");
        ConnectionString socket = ConnectionString.parse(
                "host=/tmp dbname=postgres user=pgsoak port=" + admin.port(), Map.of("PGPASSFILE", file.toString()));
        assertThat(new TestDatabase(socket).text("SELECT inet_client_addr() IS NULL"))
                .isEqualTo("t");
    }

    @Test
    void aUnixSocketCarriesLargeMessagesAndOutlastsAnInterrupt() throws Exception {
        try (Connection connection = overUnixSocket();
                PreparedStatement echo = connection.prepareStatement("SELECT ?")) {
            String large = "0123456789".repeat(300_000);
            echo.setString(1, large);
            Thread.currentThread().interrupt();
            try (ResultSet row = echo.executeQuery()) {
                assertThat(row.next() ? row.getString(1) : null).isEqualTo(large);
            } finally {
                assertThat(Thread.interrupted()).isTrue();
            }
        }
    }

    @Test
    void aWaitOnAUnixSocketEndsByItsTimeoutOrByAnotherThread() throws Exception {
        try (Connection connection = overUnixSocket();
                Statement statement = connection.createStatement()) {
            connection.setNetworkTimeout(Runnable::run, 100);
            assertThatThrownBy(() -> statement.execute("SELECT pg_sleep(20)"))
                    .hasRootCauseInstanceOf(SocketTimeoutException.class);
        }
        try (Connection connection = overUnixSocket();
                Statement statement = connection.createStatement()) {
            WatchedSocket socket = (WatchedSocket) socketOf(connection);
            FutureTask<Boolean> sleep = new FutureTask<>(() -> statement.execute("SELECT pg_sleep(20)"));
            new Thread(sleep).start();
            while (TestServer.shared()
                            .database("postgres")
                            .number("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND pid = "
                                    + connection.unwrap(PGConnection.class).getBackendPID())
                    == 0) {
                Thread.sleep(10);
            }
            assertThat(socket.hasInput()).isFalse();
            socket.cut();
            assertThatThrownBy(sleep::get).hasRootCauseMessage("no answer came");
        }
    }

    @Test
    void aSmallConnectionSendsAStatementThatIsLongerThanItsBuffer() throws Exception {
        try (Connection connection =
                        TestServer.shared().database("postgres").database().connectSmall("test");
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT length('" + "x".repeat(5000) + "')")) {
            assertThat(row.next() ? row.getInt(1) : 0).isEqualTo(5000);
        }
    }

    @Test
    void itsOwnEndOfAConnectionNoticesALostServerWithinAMinute() throws Exception {
        try (Connection connection =
                TestServer.shared().database("postgres").database().connect("test")) {
            Socket socket = socketOf(connection);

            assertThat(socket.getKeepAlive()).isTrue();
            assertThat(socket.getOption(ExtendedSocketOptions.TCP_KEEPIDLE)
                            + socket.getOption(ExtendedSocketOptions.TCP_KEEPINTERVAL)
                                    * socket.getOption(ExtendedSocketOptions.TCP_KEEPCOUNT))
                    .isLessThanOrEqualTo(60);
        }
    }

    @Test
    @Tag("long")
    void connectTimeoutCoversTheLoginButNoStatement() throws Exception {
        try (ServerSocket silent = listener()) {
            // Closing it resets the connection, which is what a client with more patience would report.
            CompletableFuture<Void> unused = CompletableFuture.runAsync(
                    () -> close(silent), CompletableFuture.delayedExecutor(6, TimeUnit.SECONDS));
            Database database = new Database(ConnectionString.parse(
                    "host=127.0.0.1 sslmode=disable connect_timeout=1 port=" + silent.getLocalPort(), Map.of()));

            assertThatThrownBy(() -> database.connect("test")).hasRootCauseInstanceOf(SocketTimeoutException.class);
        }
        ConnectionString real = TestServer.shared().database("postgres").address();
        try (Connection connection = new Database(real.with("connectTimeout", "7")).connect("test")) {
            assertThat(connection.getNetworkTimeout()).isZero();
        }
    }

    @Test
    @Tag("long")
    void aSilentHostLeavesTheNextOneTimeToAccept() throws Exception {
        try (ServerSocket silent = listener();
                ServerSocket slow = listener();
                Socket first = new Socket(slow.getInetAddress(), slow.getLocalPort());
                Socket second = new Socket(slow.getInetAddress(), slow.getLocalPort())) {
            Database database = new Database(ConnectionString.parse(
                    "host=127.0.0.1,127.0.0.1 user=reaching sslmode=disable connect_timeout=3 target_session_attrs=any port="
                            + silent.getLocalPort() + "," + slow.getLocalPort(),
                    Map.of()));
            CompletableFuture<Void> attempt = CompletableFuture.runAsync(database::lookForFailover);
            try (Socket givenUp = silent.accept()) {
                givenUp.getInputStream().readAllBytes();
            }
            // With its queue full, the kernel drops the client's first packet, and takes the one sent a second later.
            Thread.sleep(300);
            slow.accept().close();
            slow.accept().close();

            try (Socket reached = slow.accept()) {
                assertThat(new String(reached.getInputStream().readAllBytes(), UTF_8))
                        .contains("reaching");
            }
            attempt.get();
        }
    }

    @Test
    void thePasswordFileIsReadForEachConnection(@TempDir Path directory) throws Exception {
        TestDatabase admin = TestServer.shared().emptyDatabase();
        ConnectionString role = admin.asNewRole("").address();
        Path file = PasswordFiles.write(directory.resolve("pgpass"), "*:*:*:*:" + role.password() + "\n");
        Database database = new Database(new ConnectionString(
                role.addresses(),
                role.database(),
                role.user(),
                null,
                Map.of(ConnectionString.PASSWORD_FILE, file.toString())));
        database.connect("test").close();

        admin.execute("ALTER ROLE " + role.user() + " PASSWORD 'changed'");
        assertThatThrownBy(() -> database.connect("test")).matches(SqlStates::isAuthenticationFailure);
        Files.writeString(file, "*:*:*:*:changed\n");
        database.connect("test").close();
        assertThat(database.clientEnvironment()).containsEntry("PGPASSWORD", "changed");

        Files.writeString(file, "");
        database.connect("test").close();
    }

    private static Connection overUnixSocket() throws SQLException {
        TestDatabase admin = TestServer.shared().database("postgres");
        return new Database(ConnectionString.parse(
                        "host=/tmp dbname=postgres user=pgsoak port=" + admin.port(),
                        Map.of("PGPASSWORD", admin.address().password())))
                .connect("test");
    }

    private static ServerSocket listener() throws IOException {
        ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        listener.setSoTimeout(20_000);
        return listener;
    }

    private static void close(ServerSocket listener) {
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Socket socketOf(Connection connection) throws ReflectiveOperationException {
        Field stream = QueryExecutorBase.class.getDeclaredField("pgStream");
        stream.setAccessible(true);
        return ((PGStream) stream.get(((BaseConnection) connection).getQueryExecutor())).getSocket();
    }
}
