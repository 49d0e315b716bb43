package io.pgsoak.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.model.Event;
import io.pgsoak.model.Regime;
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
public record Orders(
        int protocol,
        long job,
        Phase phase,
        String target,
        JsonNode settings,
        long seed,
        long dataSeed,
        Steering steering) {
    /** Raised whenever orders or reports change their meaning. */
    public static final int PROTOCOL = 1;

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
    public record Steering(
            long start,
            long zero,
            long end,
            boolean paused,
            @Nullable Double rate,
            boolean rateOrdered) {
        public static final Steering NONE = new Steering(0, 0, Long.MAX_VALUE, false, null, false);

        public Regime toRegime() {
            return new Regime(
                    rate,
                    rateOrdered,
                    paused ? Event.of(Event.Kind.PAUSED, Instant.EPOCH, Regime.OPERATOR, "") : null,
                    null,
                    0);
        }
    }

    public Orders in(Phase next) {
        return new Orders(protocol, job, next, target, settings, seed, dataSeed, steering);
    }

    public Orders withData(long loadedFrom) {
        return new Orders(protocol, job, phase, target, settings, seed, loadedFrom, steering);
    }

    public Orders driving(Steering next) {
        return new Orders(protocol, job, Phase.DRIVING, target, settings, seed, dataSeed, next);
    }

    public String encode() {
        return new String(Wording.write(this), UTF_8);
    }

    /** Empty if they come from a pgsoak that this one cannot work with. */
    public static Optional<Orders> decode(String text) {
        byte[] json = text.getBytes(UTF_8);
        return Wording.read(json, JsonNode.class).path("protocol").asInt() == PROTOCOL
                ? Optional.of(Wording.read(json, Orders.class))
                : Optional.empty();
    }
}
