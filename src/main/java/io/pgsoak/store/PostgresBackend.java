package io.pgsoak.store;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.Quietly;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.Pooling;
import io.pgsoak.postgres.Sql;
import io.pgsoak.postgres.SqlStates;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.argument.AbstractArgumentFactory;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.config.ConfigRegistry;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;

/** History in a schema of a PostgreSQL database. */
final class PostgresBackend implements StoreBackend {
    /** The number of the last migration. */
    static final int VERSION = 4;

    private static final int NETWORK_MILLIS = 30_000;
    private static final int ROWS_A_FETCH = 500;
    private static final String MIGRATIONS = "pgsoak_migrations";
    private static final String WRITER = "hashtext('pgsoak history writer'), hashtext(current_schema())";
    private static final String OWNER = "hashtext('pgsoak history owner'), hashtext(current_schema())";
    private static final Duration CLAIM_CHECK_EVERY = Duration.ofSeconds(2);

    private final Database database;
    private final String schema;
    private final Jdbi jdbi;

    /** The session whose lock is this process's claim. */
    private @Nullable Connection claim;

    private long claimCheckedNanoTime;

    private PostgresBackend(ConnectionString url, String schema) {
        this.database = new Database(url);
        this.schema = schema;
        jdbi = Jdbi.create(() -> {
                    renewClaim();
                    return connect();
                })
                .installPlugin(new Millis())
                .registerArgument(new WithoutNul())
                .define("rowid", "ctid")
                .define("eventsByStart", "")
                .define("eventsByEnd", "");
    }

    /** Brings its tables up to date. Empty if there are none, and none are to be created. */
    static Optional<StoreBackend> open(ConnectionString url, String schema, boolean create) {
        PostgresBackend backend = new PostgresBackend(url, schema);
        try {
            int version = backend.inspect();
            if (version == 0 && !create) {
                return Optional.empty();
            }
            if (version < VERSION) {
                backend.migrate();
            }
            return Optional.of(backend);
        } catch (JdbiException | FlywayException | SQLException e) {
            throw backend.unusable(e);
        }
    }

    static String place(ConnectionString url, String schema) {
        return "schema " + Format.oneLine(schema) + " of " + url.place();
    }

    @Override
    public Jdbi jdbi() {
        return jdbi;
    }

    @Override
    public String place() {
        return place(database.address(), schema);
    }

    @Override
    public void write(Handle handle, boolean sync, Runnable work) {
        handle.useTransaction(transaction -> {
            // A writer that is frozen must not shut the others out for ever.
            Sql.text(
                    transaction,
                    "SELECT set_config('idle_in_transaction_session_timeout', '2min', true), pg_advisory_xact_lock("
                            + WRITER + ")");
            work.run();
        });
    }

    @Override
    public <T> T read(Function<Handle, T> reader) {
        return jdbi.inTransaction(transaction -> {
            transaction.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
            return reader.apply(transaction);
        });
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public synchronized Store.Claim claim() {
        try {
            claim = lock();
        } catch (SQLException e) {
            throw unusable(e);
        }
        return this::giveUpClaim;
    }

    @Override
    public boolean isClaimed() {
        return read(handle -> !Sql.isTrue(handle, "SELECT pg_try_advisory_xact_lock_shared(" + OWNER + ")"));
    }

    @Override
    public SoakException unusable(Exception error) {
        String state = SqlStates.of(error);
        String problem = "Cannot use the history in " + place() + ": " + Failures.describe(error) + ".";
        if (state.equals(SqlStates.IN_USE)) {
            return SoakException.unable(
                    problem, "Stop that one, or choose another schema with --set store.schema=NAME.");
        }
        return SqlStates.isConnectionLoss(error) && !state.equals(SqlStates.REJECTED)
                ? SoakException.notNow(problem, "Check store.url, and that the server runs.")
                : SoakException.unable(
                        problem,
                        "Check store.url and its login. The user must own store.schema, or be able to create it.");
    }

    /** Returns its format, which is 0 where there is no history yet. */
    private int inspect() throws SQLException {
        if (Pooling.behind(database) != Pooling.NONE) {
            throw SoakException.badInput(
                    "store.url leads to a pooler that shares its sessions.", "Give the address of the server itself.");
        }
        return jdbi.withHandle(handle -> {
            if (!Sql.isTrue(handle, "SELECT current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII')")) {
                throw SoakException.unable(
                        "The database of " + place() + " cannot hold every character.",
                        "Use one whose encoding is UTF8.");
            }
            List<String> tables = handle.select(
                            "SELECT relname::text FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = ?",
                            schema)
                    .mapTo(String.class)
                    .list();
            if (!tables.isEmpty() && !tables.contains(MIGRATIONS)) {
                throw SoakException.unable(
                        "There are tables in " + place() + ", and they are not pgsoak's history.",
                        "They were left as they are. Choose another schema with --set store.schema=NAME.");
            }
            int version = tables.isEmpty()
                    ? 0
                    : (int) Sql.number(
                            handle,
                            "SELECT coalesce(max(CAST(version AS integer)), 0) FROM " + MIGRATIONS + " WHERE success");
            if (version > VERSION) {
                throw SoakException.unable(
                        "The history in " + place() + " was written by a newer pgsoak (format " + version
                                + "; this one reads up to " + VERSION + ").",
                        "Upgrade pgsoak, or use another store.schema.");
            }
            return version;
        });
    }

    private void migrate() {
        Flyway.configure()
                .dataSource(new PGSimpleDataSource() {
                    @Override
                    public Connection getConnection() throws SQLException {
                        return database.connect("history");
                    }
                })
                .schemas(schema)
                .table(MIGRATIONS)
                .locations("classpath:io/pgsoak/store/postgres")
                .load()
                .migrate();
    }

    private Connection connect() throws SQLException {
        Connection connection = database.connect("history");
        try (PreparedStatement setUp = connection.prepareStatement(
                Database.KEEP_ALIVE
                        + ", set_config('search_path', quote_ident(?), false), set_config('default_transaction_isolation', 'read committed', false), set_config('jit', 'off', false)")) {
            connection.setNetworkTimeout(Runnable::run, NETWORK_MILLIS);
            connection.unwrap(PGConnection.class).setDefaultFetchSize(ROWS_A_FETCH);
            setUp.setString(1, schema);
            setUp.execute();
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    private Connection lock() throws SQLException {
        Connection connection = connect();
        try (Statement statement = connection.createStatement()) {
            // It waits a little, for the session of a process that has just died.
            statement.execute("SET lock_timeout = '2s'; SELECT pg_advisory_lock(" + OWNER + ")");
            claimCheckedNanoTime = System.nanoTime();
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw SqlStates.of(e).equals(SqlStates.LOCK_NOT_AVAILABLE)
                    ? new SQLException("another pgsoak is using it", SqlStates.IN_USE)
                    : e;
        }
    }

    /** A restart of the server takes the lock away, and no new session may be used until it is held again. */
    private synchronized void renewClaim() throws SQLException {
        if (claim != null && System.nanoTime() - claimCheckedNanoTime > CLAIM_CHECK_EVERY.toNanos()) {
            if (!claim.isValid((int) CLAIM_CHECK_EVERY.toSeconds())) {
                claim.close();
                claim = lock();
            }
            claimCheckedNanoTime = System.nanoTime();
        }
    }

    private synchronized void giveUpClaim() {
        Quietly.close(claim);
        claim = null;
    }

    /** PostgreSQL's text cannot hold a NUL, and one from a damaged log must not block all that comes after it. */
    private static final class WithoutNul extends AbstractArgumentFactory<String> {
        WithoutNul() {
            super(Types.VARCHAR);
        }

        @Override
        protected Argument build(String value, ConfigRegistry config) {
            return (position, statement, context) -> statement.setString(position, value.replace('\0', '\uFFFD'));
        }
    }
}
