package io.pgsoak.postgres;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import java.lang.reflect.InvocationTargetException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLHandshakeException;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Puts database errors into words. */
public final class Failures {
    private Failures() {}

    /** An error as a user should see it: what was being done, the cause, and what to try. */
    public static SoakException explain(String doing, Throwable error) {
        String problem = doing + ": " + describe(error) + ".";
        String state = SqlStates.of(error);
        if (state.startsWith("08") && !state.equals(SqlStates.REJECTED)) {
            return SoakException.unreachable(problem, hint(error));
        }
        boolean mayPass = (SqlStates.isConnectionLoss(error) && !state.equals(SqlStates.REJECTED))
                || Set.of(SqlStates.READ_ONLY, SqlStates.DISK_FULL, SqlStates.LOCK_NOT_AVAILABLE, SqlStates.CANCELED)
                        .contains(state);
        return mayPass ? SoakException.notNow(problem, hint(error)) : SoakException.unable(problem, hint(error));
    }

    /** The message in quotation marks, with its SQLSTATE. */
    public static String quote(Throwable error) {
        return quote(error, UnaryOperator.identity());
    }

    /** The same, with the message masked before it is cut to length. */
    public static String quote(Throwable error, UnaryOperator<String> mask) {
        String state = SqlStates.of(error);
        return Format.quote(mask.apply(describe(error))) + (state.isEmpty() ? "" : " (SQLSTATE " + state + ")");
    }

    /** The server's own message, or the network's. It holds no statement and no password. */
    public static String describe(Throwable error) {
        for (Throwable cause : Throwables.getCausalChain(error)) {
            ServerErrorMessage server = cause instanceof PSQLException psql ? psql.getServerErrorMessage() : null;
            if (server != null) {
                String detail =
                        SqlStates.of(error).equals(SqlStates.DEPENDENT_OBJECTS) ? " (" + server.getDetail() + ")" : "";
                return Format.oneLine(server.getMessage() + detail);
            }
        }
        Throwable root = Throwables.getRootCause(error);
        if (root instanceof UnknownHostException) {
            return "unknown host";
        }
        if (root instanceof SocketTimeoutException) {
            return "no answer in time";
        }
        if (root instanceof java.io.EOFException) {
            return "the server closed the connection";
        }
        return Format.oneLine(
                        requireNonNullElse(root.getMessage(), root.getClass().getSimpleName()))
                .replaceFirst("\\.$", "");
    }

    /** The error of a login, without what it repeats from the URL's {@code options}. */
    static SQLException withoutOptions(SQLException error, ConnectionString target) {
        String state = SqlStates.of(error);
        String message = describe(error);
        // The server reads the options last, when it has accepted the user and the database.
        boolean beforeOptions = SqlStates.isConnectionLoss(error) || state.startsWith("28") || state.startsWith("3D");
        String masked = beforeOptions ? message : target.options().maskEchoes(message);
        return masked.equals(message) ? error : new SQLException(masked, state);
    }

    /** Whether a login failed in setting up TLS, other than for lack of an answer. */
    static boolean isOfTls(SQLException error) {
        List<Throwable> causes = Throwables.getCausalChain(error);
        // The driver makes its factory for TLS by reflection.
        return causes.stream()
                        .anyMatch(cause ->
                                cause instanceof SSLHandshakeException || cause instanceof InvocationTargetException)
                && causes.stream()
                        .noneMatch(cause -> cause instanceof SocketException
                                || cause instanceof SocketTimeoutException
                                || cause instanceof java.io.EOFException);
    }

    private static String hint(Throwable error) {
        if (Throwables.getCausalChain(error).stream().anyMatch(SSLHandshakeException.class::isInstance)) {
            return "Check that sslrootcert has the authority of the server's certificate, and that the server trusts sslcert.";
        }
        if (Throwables.getCausalChain(error).stream().anyMatch(InvocationTargetException.class::isInstance)) {
            return "Check sslmode and the files for TLS, in the URL, the PGSSL variables and ~/.postgresql.";
        }
        return switch (SqlStates.of(error)) {
            case SqlStates.INVALID_PASSWORD -> "Check the user and the password, in the URL, PGPASSWORD or ~/.pgpass.";
            case SqlStates.REJECTED ->
                "Check the login and sslmode. A password goes in the URL, PGPASSWORD or ~/.pgpass.";
            case SqlStates.INVALID_AUTHORIZATION ->
                "Check the user's name, and that pg_hba.conf lets it in from this host.";
            case "3D000" -> "Create the database, or name another in the URL.";
            case SqlStates.DISK_FULL -> "Free some disk space on the server, or use fewer warehouses.";
            case "57P03" -> "Wait until the server accepts connections.";
            case SqlStates.NO_PRIVILEGE ->
                "Grant the user CREATE on the database, or set target.schema to a schema that it owns.";
            case SqlStates.READ_ONLY -> "The server is a standby or is read-only. Point the URL at the primary.";
            case SqlStates.TOO_MANY_CONNECTIONS ->
                "Use fewer clients, or raise max_connections. pgsoak needs a few connections besides the clients.";
            case SqlStates.DEPENDENT_OBJECTS ->
                "pgsoak drops only what it created. Drop the dependent object yourself first.";
            case SqlStates.LOCK_NOT_AVAILABLE -> "Another session uses the tables. End it, and try again.";
            case SqlStates.INVALID_PARAMETER -> "Check the parameters in the URL.";
            default ->
                SqlStates.isConnectionLoss(error)
                        ? "Check the host and port, and that the server runs and listens there."
                        : "The server's log may say more.";
        };
    }
}
