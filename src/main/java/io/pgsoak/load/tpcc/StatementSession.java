package io.pgsoak.load.tpcc;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Named statements on one connection, each prepared when it is first used, and the transactions around them. */
final class StatementSession {
    /** What a transaction does between its BEGIN and its COMMIT. */
    @FunctionalInterface
    interface Body<T> {
        T run() throws SQLException;
    }

    /** Takes what is needed from a row. */
    @FunctionalInterface
    interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Connection connection;
    private final Map<String, String> sql;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();

    StatementSession(Connection connection, Map<String, String> sql) throws SQLException {
        this.connection = connection;
        this.sql = sql;
        // The driver then sends BEGIN with a transaction's first statement.
        connection.setAutoCommit(false);
    }

    /** Whatever goes wrong, it leaves no transaction open. */
    <T> T transact(Body<T> body) throws SQLException {
        try {
            T result = body.run();

            connection.commit();
            return result;
        } catch (SQLException | RuntimeException e) {
            try {
                rollBack();
            } catch (SQLException rollingBack) {
                e.addSuppressed(rollingBack);
            }
            throw e;
        }
    }

    /** The commit that follows it sends nothing. */
    void rollBack() throws SQLException {

        connection.rollback();
    }

    <T> List<T> all(String name, Reader<T> reader, Object... values) throws SQLException {
        List<T> found = new ArrayList<>();
        try (ResultSet rows = bind(name, values).executeQuery()) {
            while (rows.next()) {
                found.add(reader.read(rows));
            }
        }
        return found;
    }

    <T> Optional<T> find(String name, Reader<T> reader, Object... values) throws SQLException {
        return all(name, reader, values).stream().findFirst();
    }

    <T> T one(String name, Reader<T> reader, Object... values) throws SQLException {
        return find(name, reader, values).orElseThrow(() -> missing(name));
    }

    /** Fetches a row that only the terminal's screen would show. */
    void show(String name, Object... values) throws SQLException {
        if (all(name, row -> true, values).isEmpty()) {
            throw missing(name);
        }
    }

    /** Returns how many rows it changed. */
    int change(String name, Object... values) throws SQLException {
        return bind(name, values).executeUpdate();
    }

    /** Sends one statement for each list of values, all in one round trip. */
    void changeEach(String name, List<List<Object>> rows) throws SQLException {
        PreparedStatement batch = statement(name);
        batch.clearBatch();
        for (List<Object> values : rows) {
            bind(name, values.toArray()).addBatch();
        }
        batch.executeBatch();
    }

    static SQLException missing(String name) {
        return new SQLException("the statement " + name + " found no row", "P0002");
    }

    private PreparedStatement bind(String name, Object[] values) throws SQLException {
        PreparedStatement statement = statement(name);
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }

        return statement;
    }

    private PreparedStatement statement(String name) throws SQLException {
        PreparedStatement statement = prepared.get(name);
        if (statement == null) {
            statement = connection.prepareStatement(requireNonNull(sql.get(name), name));
            prepared.put(name, statement);
        }
        return statement;
    }
}
