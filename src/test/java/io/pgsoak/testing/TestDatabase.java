package io.pgsoak.testing;

import io.pgsoak.config.Config;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.load.Dataset;
import io.pgsoak.load.Workloads;
import io.pgsoak.postgres.Database;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.jdbi.v3.core.Jdbi;

/** One database of a test server. */
public record TestDatabase(ConnectionString address) {
    public Database database() {
        return new Database(address);
    }

    public Jdbi jdbi() {
        return database().jdbi("test");
    }

    public int port() {
        return address.addresses().get(0).port();
    }

    public String url() {
        return "postgres://" + address.user() + ":" + address.password() + "@127.0.0.1:" + port() + "/"
                + address.database();
    }

    /** The same database for a new role, which has no privilege but those given, as in {@code IN ROLE pg_monitor}. */
    public TestDatabase asNewRole(String options) {
        String role = "role_" + Long.toUnsignedString(new SecureRandom().nextLong(), 36);
        execute("CREATE ROLE " + role + " LOGIN PASSWORD '" + Scram.verifier("secret-" + role) + "' " + options);
        return new TestDatabase(
                new ConnectionString(address.addresses(), address.database(), role, "secret-" + role, Map.of()));
    }

    public Dataset dataset(String... assignments) {
        Config config = Configs.of(assignments);
        return new Dataset(database(), config.target().schema(), Workloads.withData(config));
    }

    public void execute(String... statements) {
        try (Connection connection = database().connect("test");
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public long number(String query) {
        return jdbi().withHandle(
                        handle -> handle.createQuery(query).mapTo(long.class).one());
    }

    public String text(String query) {
        return jdbi().withHandle(
                        handle -> handle.createQuery(query).mapTo(String.class).one());
    }

    /** Ends pgsoak's sessions of one purpose in this database, and returns how many. */
    public long cut(String purpose) {
        return number(
                "SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'pgsoak "
                        + purpose + "'");
    }
}
