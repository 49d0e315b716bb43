package io.pgsoak.store;

import com.google.common.base.Throwables;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteJDBCLoader;

/** Opens the embedded database, and brings its tables up to date. */
final class Sqlite {
    /** The number of the last migration. */
    static final int VERSION = 2;

    private static final int BUSY_MILLIS = 10_000;
    private static final String LIBRARY_DIRECTORY = "org.sqlite.tmpdir";

    private Sqlite() {}

    static Jdbi open(Path file) {
        loadLibrary();
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout(BUSY_MILLIS);
        config.enforceForeignKeys(true);
        // With a write-ahead log this survives a crash whole, and spares the disk under test a sync each second.
        config.setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
        SQLiteDataSource source = new SQLiteDataSource(config);
        source.setUrl("jdbc:sqlite:" + file.toAbsolutePath().toUri().toASCIIString());
        Jdbi jdbi = Jdbi.create(source);
        try {
            int version = jdbi.withHandle(Sqlite::version);
            if (version > VERSION) {
                throw SoakException.unable(
                        file + " was written by a newer pgsoak (format " + version + "; this one reads up to " + VERSION
                                + ").",
                        "Upgrade pgsoak, or use another --data-dir.");
            }
            if (version < VERSION) {
                jdbi.useHandle(handle -> handle.createQuery("PRAGMA journal_mode = WAL")
                        .mapTo(String.class)
                        .one());
                Flyway.configure()
                        .dataSource(source)
                        .locations("classpath:io/pgsoak/store/sqlite")
                        .load()
                        .migrate();
            }
        } catch (JdbiException | FlywayException e) {
            throw unusable(file, e);
        }
        return jdbi;
    }

    /** A transaction that reads before it writes would fail at once, and not wait, if another connection is writing. */
    static Handle openForWriting(Jdbi jdbi) {
        Handle handle = jdbi.open();
        ((SQLiteConnection) handle.getConnection())
                .getConnectionConfig()
                .setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
        return handle;
    }

    static SoakException unusable(Path file, Exception error) {
        return SoakException.unable(
                "Cannot use the history in " + file + ": "
                        + Words.oneLine(
                                String.valueOf(Throwables.getRootCause(error).getMessage())),
                "Check its permissions and the free space. If it is damaged, move it aside or use another --data-dir.");
    }

    /** Asked directly, because Flyway takes a second to start and {@code report} should not. */
    private static int version(Handle handle) {
        if (handle.createQuery("SELECT count(*) FROM sqlite_schema WHERE name = 'flyway_schema_history'")
                        .mapTo(int.class)
                        .one()
                == 0) {
            return 0;
        }
        return handle.createQuery(
                        "SELECT coalesce(max(CAST(version AS INTEGER)), 0) FROM flyway_schema_history WHERE success")
                .mapTo(int.class)
                .one();
    }

    /** The driver unpacks its library, and removes it only at an orderly exit. Once loaded, the file is not needed. */
    private static synchronized void loadLibrary() {
        if (System.getProperty(LIBRARY_DIRECTORY) != null) {
            return;
        }
        try {
            Path directory = Files.createTempDirectory("pgsoak-sqlite");
            System.setProperty(LIBRARY_DIRECTORY, directory.toString());
            try {
                SQLiteJDBCLoader.initialize();
            } finally {
                com.google.common.io.MoreFiles.deleteRecursively(
                        directory, com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (Exception e) {
            throw SoakException.unable(
                    "Cannot load SQLite from " + System.getProperty("java.io.tmpdir") + ": "
                            + Words.oneLine(e.toString()),
                    "Name a directory that is writable and not mounted noexec: JAVA_OPTS=-Djava.io.tmpdir=DIR.");
        }
    }
}
