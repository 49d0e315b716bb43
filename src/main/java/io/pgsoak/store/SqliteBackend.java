package io.pgsoak.store;

import io.pgsoak.model.SoakException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** History in a file. */
record SqliteBackend(Path file, Jdbi jdbi) implements StoreBackend {
    /** Fewer free pages than this are soon used again. */
    private static final int SPARE_PAGES = 2048;

    private static final int PAGES_A_STEP = 256;

    SqliteBackend {
        jdbi.installPlugin(new Millis())
                .define("rowid", "rowid")
                .define("eventsByStart", "INDEXED BY events_by_start")
                .define("eventsByEnd", "INDEXED BY events_by_end");
    }

    @Override
    public String place() {
        return file.toString();
    }

    @Override
    public void write(Handle handle, boolean sync, Runnable work) {
        if (sync) {
            Sqlite.writeAndSync(handle, work);
        } else {
            Sqlite.write(handle, work);
        }
    }

    @Override
    public <T> T read(Function<Handle, T> reader) {
        return jdbi.inTransaction(reader::apply);
    }

    @Override
    public boolean isRemote() {
        return false;
    }

    /** Otherwise the writer's next commit would have to copy these pages from the log, and sync them. */
    @Override
    public void afterStep(Handle handle) {
        Sqlite.checkpoint(handle);
    }

    @Override
    public void shrink(Handle handle, Consumer<Runnable> step) {
        // A number of steps that is fixed beforehand, since a store that cannot shrink never gets there.
        for (int free = Sqlite.pragma(handle, "freelist_count"); free > SPARE_PAGES; free -= PAGES_A_STEP) {
            if (Sqlite.pragma(handle, "auto_vacuum") == 0) {
                break;
            }
            step.accept(() -> Sqlite.giveBack(handle, PAGES_A_STEP));
        }
        Sqlite.shortenLog(handle, file);
    }

    @Override
    public SoakException unusable(Exception error) {
        return Sqlite.unusable(file, error);
    }
}
