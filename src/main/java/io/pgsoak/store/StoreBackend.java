package io.pgsoak.store;

import io.pgsoak.model.SoakException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** What differs between the databases that can hold history. */
interface StoreBackend {
    /** Its SQL may use {@code <rowid>}, {@code <eventsByStart>} and {@code <eventsByEnd>}. */
    Jdbi jdbi();

    /** Where it is, for messages. */
    String place();

    /**
     * Does some work in one transaction, while no other writer does.
     *
     * @param sync whether it must be on the disk when this returns
     */
    void write(Handle handle, boolean sync, Runnable work);

    /** Reads from one snapshot. */
    <T> T read(Function<Handle, T> reader);

    /** Whether it is reached through a connection that can break, even between a commit and its answer. */
    boolean isRemote();

    /** Follows each transaction of expiry. */
    default void afterStep(Handle handle) {}

    /** Gives free space back, in transactions that it has the caller do. */
    default void shrink(Handle handle, Consumer<Runnable> step) {}

    /** A file needs no claim besides that on its data directory. */
    default Store.Claim claim() {
        return () -> {};
    }

    default boolean isClaimed() {
        return false;
    }

    SoakException unusable(Exception error);
}
