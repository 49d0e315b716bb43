package io.pgsoak.store;

import io.pgsoak.model.SoakException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;

/** Looks at a store before anything may write to it, and refuses one that is damaged, foreign or too new. */
record StoreCheck(Path file, boolean toWrite) {
    /** Up to this size every command reads all of it, checksums included. */
    private static final long SMALL_BYTES = 64L << 20;

    private static final int SMALLEST_PAGE = 512;
    private static final List<String> SMALL_TABLES = List.of("runs", "series", "alerts", "checks", "hours");
    private static final String MIGRATIONS = "flyway_schema_history";

    /**
     * Returns the store's format, which is 0 for one that is absent or empty.
     *
     * @param toWrite whether every page must be sound, and not only those that every reader needs
     */
    static int of(Path file, boolean toWrite) {
        try {
            int format = new StoreCheck(file, toWrite).format();
            if (format == 0 && Files.exists(file) && wasUsed(file)) {
                throw Sqlite.damaged(file, "it is empty, though the files beside it show that it was in use");
            }
            return format;
        } catch (IOException | JdbiException e) {
            throw Sqlite.unusable(file, e);
        }
    }

    /** Reports are written from a store, and the token is made only once there is one. */
    private static boolean wasUsed(Path file) {
        String[] reports = file.resolveSibling("reports").toFile().list();
        return (reports != null && reports.length > 0) || Files.exists(file.resolveSibling("token"));
    }

    private int format() throws IOException {
        long size = Files.exists(file) ? Files.size(file) : 0;
        if (size == 0) {
            if (Sqlite.logBytes(file) > 0) {
                throw Sqlite.damaged(file, "it is empty or gone, though its write-ahead log is there");
            }
            return 0;
        }
        if (!Files.isRegularFile(file)) {
            throw Sqlite.damaged(file, "it is not a file");
        }
        if (size < SMALLEST_PAGE) {
            throw Sqlite.damaged(file, "it is too short to be a database");
        }
        if (Files.notExists(Sqlite.log(file))) {
            // Nobody has it open. Taken as immutable, it gets no log and no shared memory beside it.
            FileTime modified = Files.getLastModifiedTime(file);
            try {
                return Sqlite.connect(file, Sqlite.Access.IMMUTABLE).withHandle(handle -> check(handle, size, true));
            } catch (JdbiException | SoakException e) {
                if (Files.notExists(Sqlite.log(file)) && modified.equals(Files.getLastModifiedTime(file))) {
                    throw e;
                }
            }
        }
        return Sqlite.connect(file, Sqlite.Access.READ).inTransaction(handle -> check(handle, size, false));
    }

    private int check(Handle handle, long size, boolean atRest) {
        int format = version(handle);
        if (format > Sqlite.VERSION) {
            throw SoakException.unable(
                    file + " was written by a newer pgsoak (format " + format + "; this one reads up to "
                            + Sqlite.VERSION + ").",
                    "Upgrade pgsoak, or use another --data-dir.");
        }
        if (atRest && size % Sqlite.pragma(handle, "page_size") != 0) {
            throw Sqlite.damaged(file, "it ends in the middle of a page");
        }
        if (toWrite || size <= SMALL_BYTES || format < Sqlite.VERSION) {
            // After a reboot nothing is cached, and the kernel reads ahead in a mapped file, but not around single
            // pages.
            Sqlite.pragma(handle, "mmap_size = " + (size <= SMALL_BYTES ? 0 : size));
            quickCheck(handle, "1");
        } else {
            SMALL_TABLES.forEach(table -> quickCheck(handle, table));
        }
        if (size <= SMALL_BYTES && format == Sqlite.VERSION) {
            FrameRows.verify(handle);
        }
        return format;
    }

    private void quickCheck(Handle handle, String what) {
        String finding = handle.createQuery("PRAGMA quick_check(" + what + ")")
                .mapTo(String.class)
                .first();
        if (!finding.equals("ok")) {
            throw Sqlite.damaged(
                    file,
                    finding.lines()
                            .filter(line -> !line.startsWith("***"))
                            .findFirst()
                            .orElse(finding));
        }
    }

    /** Asked directly, because Flyway takes a second to start and {@code report} should not. */
    private int version(Handle handle) {
        List<String> tables = handle.createQuery("SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')")
                .mapTo(String.class)
                .list();
        List<String> scripts = tables.contains(MIGRATIONS)
                ? handle.createQuery("SELECT script FROM " + MIGRATIONS)
                        .mapTo(String.class)
                        .list()
                : List.of();
        if (scripts.isEmpty() && tables.stream().allMatch(MIGRATIONS::equals)) {
            return 0;
        }
        if (!scripts.contains("V1__history.sql")) {
            throw SoakException.unable(
                    file + " is an SQLite database, but not pgsoak's history.",
                    "It was left as it is. Move it aside, or use another --data-dir.");
        }
        return handle.createQuery(
                        "SELECT coalesce(max(CAST(version AS INTEGER)), 0) FROM " + MIGRATIONS + " WHERE success")
                .mapTo(int.class)
                .one();
    }
}
