package io.pgsoak.postgres;

import io.pgsoak.config.connection.ConnectionString;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Chooses among the hosts of a URL by {@code target_session_attrs}, and without that the one that accepts writes. The driver
 * could do that too, but it would hide why each host failed, give all the same password, and not tell when the choice has
 * changed.
 */
final class HostChoice {
    private static final String ANY = "any";
    private static final String READ_WRITE = "read-write";

    private final List<HostLogin> hosts;
    private final boolean random;

    /** The value of {@code target_session_attrs}; empty if there is none. */
    private final String wanted;

    private final AtomicReference<@Nullable HostLogin> writable = new AtomicReference<>();
    private final AtomicInteger changes = new AtomicInteger();

    HostChoice(ConnectionString target) {
        hosts = target.addresses().stream()
                .map(address -> new HostLogin(target, address))
                .toList();
        random = "random".equals(target.properties().get("load_balance_hosts"));
        wanted = target.properties().getOrDefault(ConnectionString.SESSION_KIND, "");
    }

    /** Whether it follows the primary among several hosts. */
    boolean hasChoice() {
        return hosts.size() > 1 && Set.of("", READ_WRITE, "primary").contains(wanted);
    }

    int changes() {
        return changes.get();
    }

    /** Whether it looks for the host that accepts writes without having been told to, and has found one. */
    boolean hasChosenByDefault() {
        return wanted.isEmpty() && writable.get() != null;
    }

    /** The hosts in the order in which they are tried. */
    List<HostLogin> inOrder() {
        List<HostLogin> order = new ArrayList<>(hosts);
        HostLogin known = writable.get();
        if (known != null) {
            Collections.rotate(order, -hosts.indexOf(known));
        } else if (random) {
            Collections.shuffle(order);
        }
        return order;
    }

    /**
     * By default a read-only host will do, but only as long as none has been seen to accept writes. After that its figures
     * would be mixed up with the primary's.
     */
    Connection connect(Properties login) throws SQLException {
        boolean prefers = wanted.equals("prefer-standby");
        String kind = prefers ? "standby" : !wanted.isEmpty() ? wanted : hasChoice() ? READ_WRITE : ANY;
        boolean anyWillDo = prefers || (wanted.isEmpty() && writable.get() == null);
        List<SQLException> errors = new ArrayList<>();
        HostLogin other = null;
        for (HostLogin host : inOrder()) {
            try {
                Connection connection = ifItIs(kind, host.open(login));
                if (connection != null) {
                    if (hasChoice() && !host.equals(writable.getAndSet(host))) {
                        changes.incrementAndGet();
                    }
                    return connection;
                }
                other = other == null ? host : other;
            } catch (SQLException e) {
                // As in libpq, a host that refuses the login is the last that is tried.
                if (!SqlStates.isConnectionLoss(e)
                        || SqlStates.of(e).equals(SqlStates.REJECTED)
                        || Failures.isOfTls(e)) {
                    throw e;
                }
                errors.add(e);
            }
        }
        if (other != null && anyWillDo) {
            return other.open(login);
        }
        // What a server said, such as that it is starting up, tells more than that another could not be reached.
        Optional<SQLException> said = errors.stream()
                .filter(error -> !SqlStates.of(error).equals(SqlStates.CANNOT_CONNECT))
                .findFirst();
        if (said.isEmpty() && other != null) {
            throw new SQLException(
                    "no host of the URL "
                            + (kind.equals(READ_WRITE) ? "accepts writes" : "fits target_session_attrs=" + kind),
                    SqlStates.CANNOT_CONNECT);
        }
        throw said.orElse(errors.get(0));
    }

    /** Closes it otherwise. */
    private static @Nullable Connection ifItIs(String kind, Connection connection) throws SQLException {
        if (kind.equals(ANY)) {
            return connection;
        }
        String condition = switch (kind) {
            case READ_WRITE -> "pg_catalog.current_setting('transaction_read_only') = 'off'";
            case "read-only" -> "pg_catalog.current_setting('transaction_read_only') = 'on'";
            case "primary" -> "NOT pg_catalog.pg_is_in_recovery()";
            default -> "pg_catalog.pg_is_in_recovery()";
        };
        boolean fits = false;
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT " + condition)) {
            fits = row.next() && row.getBoolean(1);
        } finally {
            if (!fits) {
                connection.close();
            }
        }
        return fits ? connection : null;
    }
}
