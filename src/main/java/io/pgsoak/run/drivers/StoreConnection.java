package io.pgsoak.run.drivers;

import io.pgsoak.os.Quietly;
import io.pgsoak.store.Store;
import java.time.Duration;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** One thread's connection to the store, which is opened again after each failure. */
public final class StoreConnection implements AutoCloseable {
    private static final long MAX_SILENCE_NANOS = Duration.ofSeconds(2).toNanos();

    private final Store store;
    private final Consumer<String> whenLost;
    private @Nullable Handle handle;
    private boolean failing;
    private long sinceNanos = System.nanoTime();
    private long lastNanos = sinceNanos;

    /** Takes who hears of the first failure of each run of failures. */
    public StoreConnection(Store store, Consumer<String> whenLost) {
        this.store = store;
        this.whenLost = whenLost;
    }

    /** Returns false if the store failed. The work is in autocommit, so that a process that freezes holds no lock. */
    public boolean attempt(Consumer<Handle> work) {
        try {
            Handle open = handle == null ? store.shared().open() : handle;
            handle = open;
            work.accept(open);
            sinceNanos = isBroken() ? System.nanoTime() : sinceNanos;
            lastNanos = System.nanoTime();
            failing = false;
            return true;
        } catch (JdbiException e) {
            if (!failing) {
                whenLost.accept(store.unusable(e).problem());
            }
            failing = true;
            close();
            return false;
        }
    }

    /** Whether the store has answered this process all that time. Only then is another's silence its own fault. */
    boolean isSteadyFor(Duration time) {
        return !isBroken() && System.nanoTime() - sinceNanos > time.toNanos();
    }

    @Override
    public void close() {
        Quietly.close(handle);
        handle = null;
    }

    private boolean isBroken() {
        return failing || System.nanoTime() - lastNanos > MAX_SILENCE_NANOS;
    }
}
