package io.pgsoak.pg;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Chooses, among the hosts of a URL, the one that accepts writes. The driver could do that too, but it would hide why each
 * host failed, and not tell when the choice has changed.
 */
final class HostChoice {
    /** Connects to a JDBC URL. */
    @FunctionalInterface
    interface Opener {
        Connection open(String url) throws SQLException;
    }

    private static final int NONE = -1;

    private final List<String> urls;
    private final AtomicInteger writable = new AtomicInteger(NONE);
    private final AtomicInteger changes = new AtomicInteger();

    HostChoice(List<String> urls) {
        this.urls = List.copyOf(urls);
    }

    boolean hasChoice() {
        return urls.size() > 1;
    }

    int changes() {
        return changes.get();
    }

    /**
     * A read-only host will do only as long as none has been seen to accept writes. After that its figures would be mixed up
     * with the primary's.
     */
    Connection connect(Opener opener) throws SQLException {
        if (!hasChoice()) {
            return opener.open(urls.get(0));
        }
        int known = writable.get();
        List<SQLException> errors = new ArrayList<>();
        int readOnly = NONE;
        for (int i = 0; i < urls.size(); i++) {
            int host = (Math.max(0, known) + i) % urls.size();
            try {
                Connection connection = ifWritable(opener.open(urls.get(host)));
                if (connection != null) {
                    if (writable.getAndSet(host) != host) {
                        changes.incrementAndGet();
                    }
                    return connection;
                }
                readOnly = readOnly == NONE ? host : readOnly;
            } catch (SQLException e) {
                errors.add(e);
            }
        }
        if (readOnly != NONE && known == NONE) {
            return opener.open(urls.get(readOnly));
        }
        // What a server said, such as that the password is wrong, tells more than that another could not be reached.
        Optional<SQLException> said = errors.stream()
                .filter(error -> !SqlStates.of(error).equals(SqlStates.CANNOT_CONNECT))
                .findFirst();
        if (said.isEmpty() && readOnly != NONE) {
            throw new SQLException("no host of the URL accepts writes", SqlStates.CANNOT_CONNECT);
        }
        throw said.orElse(errors.get(0));
    }

    /** Closes it otherwise. */
    private static @Nullable Connection ifWritable(Connection connection) throws SQLException {
        boolean writable = false;
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SHOW transaction_read_only")) {
            writable = row.next() && row.getString(1).equals("off");
        } finally {
            if (!writable) {
                connection.close();
            }
        }
        return writable ? connection : null;
    }
}
