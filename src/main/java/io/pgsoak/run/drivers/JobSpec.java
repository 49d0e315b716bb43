package io.pgsoak.run.drivers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.model.Event;
import io.pgsoak.model.LoadControlState;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the daemon wants of the drivers.
 *
 * @param job stands for one run, from before it has an id
 * @param target the server as the daemon reaches it
 * @param settings the run's, without secrets
 */
public record JobSpec(
        int protocol,
        long job,
        Phase phase,
        String target,
        JsonNode settings,
        long seed,
        long dataSeed,
        Commands commands) {
    /** Raised whenever job specs or reports change their meaning. */
    static final int PROTOCOL = 2;

    /** The load goes on for this long without word from the daemon, whose guard of the disk it then lacks. */
    public static final Duration LIFETIME = Duration.ofMinutes(5);

    /** How far the run has come. */
    public enum Phase {
        LOADING,
        /** The drivers look at the data, and take no shares until enough of them have. */
        GATHERING,
        CONNECTING,
        DRIVING,
        ENDED
    }

    /**
     * What changes under load. Times are seconds of the run's timeline.
     *
     * @param zero when the load would have begun, had it never been interrupted
     * @param end the first second without load
     */
    public record Commands(
            long start,
            long zero,
            long end,
            boolean paused,
            @Nullable Double rate,
            boolean rateSetByOperator) {
        static final Commands NONE = new Commands(0, 0, Long.MAX_VALUE, false, null, false);

        LoadControlState toControlState() {
            return new LoadControlState(
                    rate,
                    rateSetByOperator,
                    paused ? Event.of(Event.Kind.PAUSED, Instant.EPOCH, LoadControlState.OPERATOR, "") : null,
                    null,
                    0);
        }
    }

    JobSpec in(Phase next) {
        return new JobSpec(protocol, job, next, target, settings, seed, dataSeed, commands);
    }

    JobSpec withData(long loadedFrom) {
        return new JobSpec(protocol, job, phase, target, settings, seed, loadedFrom, commands);
    }

    JobSpec driving(Commands next) {
        return new JobSpec(protocol, job, Phase.DRIVING, target, settings, seed, dataSeed, next);
    }

    String encode() {
        return new String(MessageCodec.write(this), UTF_8);
    }

    /** Empty if they come from a pgsoak that this one cannot work with. */
    public static Optional<JobSpec> decode(String text) {
        byte[] json = text.getBytes(UTF_8);
        return MessageCodec.read(json, JsonNode.class).path("protocol").asInt() == PROTOCOL
                ? Optional.of(MessageCodec.read(json, JobSpec.class))
                : Optional.empty();
    }
}
