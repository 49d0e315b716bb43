package io.pgsoak.store;

import static com.google.common.base.Preconditions.checkState;

import io.pgsoak.config.StoreConfig;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Run;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.Uptime;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;

/** The runs of one data directory, or of one schema in PostgreSQL. */
public final class Store {
    /** Stands for the id of the newest run. */
    public static final String LATEST = "latest";

    /** The right to do runs in a store. */
    public interface Claim extends AutoCloseable {
        @Override
        void close();
    }

    private final StoreBackend backend;
    private final Outbox outbox;
    private final HourSums sums;

    private Store(StoreBackend backend) {
        this(backend, new HourSums(), List.of(), InstantSource.system());
    }

    private Store(StoreBackend backend, HourSums sums, List<Outbox.Address> addresses, InstantSource clock) {
        this.sums = sums;
        this.backend = backend;
        this.outbox = new Outbox(backend, addresses, clock);
    }

    /** Opens a file, and creates it if need be. */
    public static Store open(Path file) {
        return new Store(new SqliteBackend(file, Sqlite.open(file)));
    }

    /** The same for the configured store, which is that file unless {@code store.url} is set. */
    public static Store open(StoreConfig config, Path file) {
        ConnectionString url = config.url();
        return url == null
                ? open(file)
                : new Store(PostgresBackend.open(url, config.schema(), true).orElseThrow());
    }

    /** Opens a file only to read it. Of a large one, only the parts that every reader needs are checked beforehand. */
    public static Optional<Store> openIfPresent(Path file) {
        return Files.notExists(file)
                ? Optional.empty()
                : Optional.of(new Store(new SqliteBackend(file, Sqlite.openToRead(file))));
    }

    public static Optional<Store> openIfPresent(StoreConfig config, Path file) {
        ConnectionString url = config.url();
        return url == null
                ? openIfPresent(file)
                : PostgresBackend.open(url, config.schema(), false).map(Store::new);
    }

    /** Where the configured store is, for messages. */
    public static String place(StoreConfig config, Object dataDir) {
        ConnectionString url = config.url();
        return url == null ? dataDir.toString() : PostgresBackend.place(url, config.schema());
    }

    public String place() {
        return backend.place();
    }

    /** Keeps other pgsoaks from doing runs here, whatever their data directories. Drivers and readers need none. */
    public Claim claim() {
        return backend.claim();
    }

    /** Whether some pgsoak has claimed it. Of a file, only its data directory can tell. */
    public boolean isClaimed() {
        return explaining(backend::isClaimed);
    }

    /** For the tables through which drivers work together, which only a store in PostgreSQL has. */
    public Jdbi shared() {
        checkState(backend.isRemote(), "a file cannot be shared");
        return backend.jdbi();
    }

    /** The same store, with writers that queue the news of alerts for these receivers. The clock tells their age. */
    public Store sendingTo(List<Outbox.Address> addresses, InstantSource clock) {
        Store sending = new Store(backend, sums, addresses, clock);
        sending.outbox.deleteUnknownReceivers();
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
    public <T> Optional<T> read(String id, Function<RunHistory, T> reader) {
        return reading(handle -> {
            Optional<Run> run =
                    id.equals(LATEST) ? RunRows.newest(handle, 1).stream().findFirst() : RunRows.find(handle, id);
            return run.map(found -> reader.apply(new StoredRunHistory(handle, found, sums)));
        });
    }

    /** A piece of state that a run's writer has stored. */
    public Optional<byte[]> state(String runId, String name) {
        return reading(handle -> StateRows.find(handle, runId, name));
    }

    /** How long ago a run ended; empty if it has not, or if that has yet to be counted. */
    public Optional<RunAge> age(String runId, Uptime now) {
        return reading(handle -> RunAge.load(handle, runId).map(age -> age.asOf(now)));
    }

    /** Whether a run has that id, even one that was deleted and has left its row. */
    public boolean isTaken(String runId) {
        return reading(handle -> RunRows.exists(handle, runId));
    }

    /** The run is the newest from now on, whatever its date. */
    public void create(Run run) {
        write(handle -> RunRows.insert(handle, run));
    }

    /** The run is gone at once. {@link Expiry#tidy} then removes its rows. */
    public void delete(String runId) {
        write(handle -> handle.execute("UPDATE runs SET deleted = TRUE WHERE id = ?", runId));
    }

    /** Takes in a copy of another store's run, all of it or none. */
    public void copy(String runId, Store source) {
        write(to -> source.backend.read(from -> {
            RunCopier.copy(runId, from, to);
            return runId;
        }));
    }

    /**
     * Opens a connection for expiry.
     *
     * @param betweenSteps called after each transaction; it may wait, or throw to end the work
     */
    public Expiry expiry(Runnable betweenSteps) {
        return explaining(() -> new Expiry(backend, betweenSteps));
    }

    public RunWriter writer(String runId) {
        return new RunWriter(backend, runId, outbox);
    }

    /** An error of its database, in words. */
    public SoakException unusable(JdbiException error) {
        return backend.unusable(error);
    }

    private void write(Consumer<Handle> work) {
        try (Handle handle = backend.jdbi().open()) {
            backend.write(handle, true, () -> work.accept(handle));
        } catch (JdbiException e) {
            throw unusable(e);
        }
    }

    private <T> T reading(Function<Handle, T> reader) {
        return explaining(() -> backend.read(reader));
    }

    private <T> T explaining(Supplier<T> work) {
        try {
            return work.get();
        } catch (JdbiException e) {
            throw unusable(e);
        }
    }
}
