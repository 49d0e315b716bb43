package io.pgsoak.store;

import io.pgsoak.history.Archive;
import io.pgsoak.model.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;

/** The runs of one data directory. */
public final class Store {
    /** Stands for the id of the newest run. */
    public static final String LATEST = "latest";

    private final Path file;
    private final Jdbi jdbi;

    private final Outbox outbox;
    private final HourSums sums;

    private Store(Path file, Jdbi jdbi) {
        this(file, jdbi, new HourSums(), List.of(), Clock.systemUTC());
    }

    private Store(Path file, Jdbi jdbi, HourSums sums, List<Outbox.Address> addresses, Clock clock) {
        this.sums = sums;
        this.file = file;
        this.jdbi = jdbi;
        this.outbox = new Outbox(jdbi, file, addresses, clock);
    }

    /** Opens a store, and creates it if need be. */
    public static Store open(Path file) {
        return new Store(file, Sqlite.open(file));
    }

    /** Opens a store only to read it. Of a large one, only the parts that every reader needs are checked beforehand. */
    public static Optional<Store> openIfPresent(Path file) {
        return Files.notExists(file) ? Optional.empty() : Optional.of(new Store(file, Sqlite.openToRead(file)));
    }

    /** The same store, with writers that queue the news of alerts for these receivers. The clock tells their age. */
    public Store sendingTo(List<Outbox.Address> addresses, Clock clock) {
        Store sending = new Store(file, jdbi, sums, addresses, clock);
        sending.outbox.forgetStrangers();
        return sending;
    }

    public Outbox outbox() {
        return outbox;
    }

    /** The newest runs, newest first. */
    public List<Run> runs(int limit) {
        return reading(handle -> RunRows.newest(handle, limit));
    }

    /** Every run, newest first, and among them those that were deleted after they had finished. */
    public List<Run> runsEverMade() {
        return reading(RunRows::withDeleted);
    }

    /** Reads one run in one transaction, so that what a writer adds meanwhile does not show. */
    public <T> Optional<T> read(String id, Function<Archive, T> reader) {
        return reading(handle -> {
            Optional<Run> run =
                    id.equals(LATEST) ? RunRows.newest(handle, 1).stream().findFirst() : RunRows.find(handle, id);
            return run.map(found -> reader.apply(new StoredArchive(handle, found, sums)));
        });
    }

    /** A piece of state that a run's writer has stored. */
    public Optional<byte[]> state(String runId, String name) {
        return reading(handle -> StateRows.find(handle, runId, name));
    }

    public void create(Run run) {
        try {
            jdbi.useHandle(handle -> RunRows.insert(handle, run));
        } catch (JdbiException e) {
            throw Sqlite.unusable(file, e);
        }
    }

    /** The run is gone at once. {@link Expiry#tidy} then removes its rows. */
    public void delete(String runId) {
        try {
            jdbi.useHandle(handle -> handle.execute("UPDATE runs SET deleted = TRUE WHERE id = ?", runId));
        } catch (JdbiException e) {
            throw Sqlite.unusable(file, e);
        }
    }

    /**
     * Opens a connection for expiry.
     *
     * @param betweenSteps called after each transaction; it may wait, or throw to end the work
     */
    public Expiry expiry(Runnable betweenSteps) {
        try {
            return new Expiry(jdbi.open(), file, betweenSteps);
        } catch (JdbiException e) {
            throw Sqlite.unusable(file, e);
        }
    }

    public RunWriter writer(String runId) {
        return new RunWriter(jdbi, file, runId, outbox);
    }

    private <T> T reading(Function<Handle, T> reader) {
        try {
            return jdbi.inTransaction(reader::apply);
        } catch (JdbiException e) {
            throw Sqlite.unusable(file, e);
        }
    }
}
