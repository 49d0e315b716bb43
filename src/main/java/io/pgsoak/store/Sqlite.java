package io.pgsoak.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.base.Throwables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.FileErrors;
import io.pgsoak.os.PrivateFiles;
import io.pgsoak.postgres.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;
import org.sqlite.SQLiteJDBCLoader;

/** Opens the embedded database, and brings its tables up to date. */
final class Sqlite {
    /** The number of the last migration. */
    static final int VERSION = 7;

    private static final int BUSY_MILLIS = 10_000;
    private static final String LIBRARY_DIRECTORY = "org.sqlite.tmpdir";

    /** What the write-ahead log is cut back to, whenever it starts over. */
    static final int LOG_BYTES = 8 << 20;

    /** How long a checkpoint that shuts writers out may wait for readers. */
    private static final int CHECKPOINT_BUSY_MILLIS = 200;

    /** What a connection may do. */
    enum Access {
        WRITE,
        READ,
        /** Reads with no locks and no log. */
        IMMUTABLE
    }

    private Sqlite() {}

    /** Opens a store to write to it, and creates it if need be. */
    static Jdbi open(Path file) {
        loadLibrary();
        int version = StoreCheck.of(file, true);
        if (Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) {
            create(file);
        } else {
            migrate(file, version);
        }
        return connect(file, Access.WRITE);
    }

    static Jdbi openToRead(Path file) {
        loadLibrary();
        migrate(file, StoreCheck.of(file, false));
        // The last connection that may write applies the log as it closes, and removes it. One that may not leaves a
        // log behind.
        return connect(file, logBytes(file) > 0 ? Access.READ : Access.WRITE);
    }

    static Jdbi connect(Path file, Access access) {
        return Jdbi.create(source(file, access));
    }

    /**
     * Does some work in one transaction. It takes the lock first, since one that reads before it writes would fail at once,
     * and not wait. JDBC's commit is no use here: it begins the next transaction, and so can fail after it has committed.
     */
    static void write(Handle handle, Runnable work) {
        handle.execute("BEGIN IMMEDIATE");
        try {
            work.run();
            handle.execute("COMMIT");
        } catch (RuntimeException e) {
            try {
                handle.execute("ROLLBACK");
            } catch (JdbiException alreadyRolledBack) {
                e.addSuppressed(alreadyRolledBack);
            }
            throw e;
        }
    }

    /** Like {@link #write}, but it and all before it are on the disk when this returns. */
    static void writeAndSync(Handle handle, Runnable work) {
        handle.execute("PRAGMA synchronous = FULL");
        try {
            write(handle, work);
        } finally {
            handle.execute("PRAGMA synchronous = NORMAL");
        }
    }

    static int pragma(Handle handle, String name) {
        return handle.createQuery("PRAGMA " + name).mapTo(int.class).one();
    }

    /** Moves free pages to the end of the file, and cuts them off. */
    static void giveBack(Handle handle, int pages) {
        // Only this call runs the pragma to its end. A prepared statement would stop after one page.
        try (Statement statement = handle.getConnection().createStatement()) {
            statement.executeUpdate("PRAGMA incremental_vacuum(" + pages + ")");
        } catch (SQLException e) {
            throw new UnableToExecuteStatementException(e, null);
        }
    }

    /** Copies the log into the store as far as that is possible without making anybody wait. */
    static void checkpoint(Handle handle) {
        pragma(handle, "wal_checkpoint(PASSIVE)");
    }

    /** Readers that always overlap keep the log from ever starting over. This makes it. */
    static void shortenLog(Handle handle, Path file) {
        if (logBytes(file) > 2L * LOG_BYTES) {
            checkpoint(handle);
            pragma(handle, "busy_timeout = " + CHECKPOINT_BUSY_MILLIS);
            pragma(handle, "wal_checkpoint(TRUNCATE)");
            pragma(handle, "busy_timeout = " + BUSY_MILLIS);
        }
    }

    static Path log(Path file) {
        Path real;
        try {
            real = file.toRealPath();
        } catch (IOException notThere) {
            real = file;
        }
        return real.resolveSibling(real.getFileName() + "-wal");
    }

    static long logBytes(Path file) {
        return log(file).toFile().length();
    }

    static SoakException unusable(Path file, Exception error) {
        Throwable cause = Throwables.getRootCause(error);
        int code = cause instanceof SQLiteException sqlite ? sqlite.getResultCode().code & 0xFF : 0;
        String message = Format.oneLine(String.valueOf(cause.getMessage()));
        if (code == SQLiteErrorCode.SQLITE_NOTADB.code) {
            return damaged(file, "it is not a database");
        }
        if (code == SQLiteErrorCode.SQLITE_CORRUPT.code || cause instanceof JsonProcessingException) {
            return damaged(file, message.startsWith("[") ? "it was cut short or overwritten" : message);
        }
        if (code == SQLiteErrorCode.SQLITE_FULL.code) {
            return SoakException.unable(
                    "Cannot write the history in " + file + ": the disk is full.",
                    "Make room there. 'pgsoak delete' removes old runs.");
        }
        return SoakException.unable(
                "Cannot use the history in " + file + ": " + message,
                "Check its permissions and the free space. If it is damaged, move it aside or use another --data-dir.");
    }

    static SoakException damaged(Path file, String how) {
        return SoakException.unable(
                "The history in " + file + " is damaged: " + how + ".",
                "It was left as it is. Restore it from a copy, move it aside with its -wal file, or use another --data-dir.");
    }

    private static SQLiteDataSource source(Path file, Access access) {
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout(BUSY_MILLIS);
        config.setReadOnly(access != Access.WRITE);
        config.enforceForeignKeys(true);
        config.setGetGeneratedKeys(false);
        // With a write-ahead log this survives a crash whole, and spares the disk under test a sync each second.
        config.setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
        config.setJournalSizeLimit(LOG_BYTES);
        // Sorting must not need a disk that may be full.
        config.setTempStore(SQLiteConfig.TempStore.MEMORY);
        SQLiteDataSource source = new SQLiteDataSource(config);
        source.setUrl("jdbc:sqlite:" + file.toAbsolutePath().toUri().toASCIIString()
                + (access == Access.IMMUTABLE ? "?immutable=1" : ""));
        return source;
    }

    /** A store gets its name only with its tables, so that no kill leaves an empty one. Its log takes on its permissions. */
    private static void create(Path file) {
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        try {
            for (String suffix : List.of("", "-wal", "-shm", "-journal")) {
                Files.deleteIfExists(Path.of(draft + suffix));
            }
            migrate(PrivateFiles.create(draft), 0);
            if (logBytes(draft) > 0) {
                throw new IOException("its new tables cannot be written");
            }
            Files.move(draft, file);
        } catch (IOException e) {
            throw unusable(file, new IOException(FileErrors.reason(e)));
        }
    }

    private static void migrate(Path file, int version) {
        if (version == VERSION) {
            return;
        }
        try {
            connect(file, Access.WRITE).useHandle(handle -> {
                handle.execute("PRAGMA auto_vacuum = INCREMENTAL");
                Sql.text(handle, "PRAGMA journal_mode = WAL");
            });
            Flyway.configure()
                    .dataSource(source(file, Access.WRITE))
                    .locations("classpath:io/pgsoak/store/sqlite")
                    .load()
                    .migrate();
        } catch (JdbiException | FlywayException e) {
            throw unusable(file, e);
        }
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
                MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (Exception e) {
            throw SoakException.unable(
                    "Cannot load SQLite from " + System.getProperty("java.io.tmpdir") + ": "
                            + Format.oneLine(e.toString()),
                    "Name a directory that is writable and not mounted noexec: JAVA_OPTS=-Djava.io.tmpdir=DIR.");
        }
    }
}
