package io.pgsoak.store;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import io.pgsoak.os.Uptime;
import java.time.Duration;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * How long ago a run ended, by {@link Uptime}. A wall clock may be wrong by any amount and for any time, so nothing expires
 * by it.
 *
 * @param at when it was last worked out
 * @param exact false once there has been time that could not be counted, such as while the machine was off
 */
public record RunAge(Duration atLeast, Uptime at, boolean exact) {
    /** Its name in the table {@code state}. */
    private static final String STATE = "age";

    /** A reboot loses the time since it was last stored. */
    private static final Duration STORED_EVERY = Duration.ofMinutes(10);

    /** For a run that ends now. */
    static RunAge zero(Uptime now) {
        return new RunAge(Duration.ZERO, now, true);
    }

    static Optional<RunAge> load(Handle handle, String runId) {
        return StateRows.find(handle, runId, STATE).map(data -> {
            ByteArrayDataInput in = ByteStreams.newDataInput(data);
            return new RunAge(
                    Duration.ofMillis(in.readLong()),
                    new Uptime(in.readUTF(), in.readUTF(), in.readLong()),
                    in.readBoolean());
        });
    }

    void store(Handle handle, String runId) {
        ByteArrayDataOutput out = ByteStreams.newDataOutput();
        out.writeLong(atLeast.toMillis());
        out.writeUTF(at.machine());
        out.writeUTF(at.boot());
        out.writeLong(at.millis());
        out.writeBoolean(exact);
        StateRows.put(handle, runId, STATE, out.toByteArray());
    }

    RunAge asOf(Uptime now) {
        return new RunAge(atLeast.plus(now.since(at)), now, exact && now.isSameBoot(at));
    }

    boolean isStale(Uptime now) {
        return !now.isSameBoot(at) || now.since(at).compareTo(STORED_EVERY) >= 0;
    }
}
