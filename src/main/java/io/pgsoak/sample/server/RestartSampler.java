package io.pgsoak.sample.server;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.model.Event;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Puts restarts, crashes and resets of the statistics on the timeline. */
final class RestartSampler extends Sampler {
    private static final List<String> STATISTICS = List.of("database", "bgwriter", "archiver");

    private @Nullable QueryRow before;

    RestartSampler() {
        super("restarts");
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        QueryRow now = connection.row("restarts");
        QueryRow earlier = requireNonNullElse(before, now);
        before = now;
        Predicate<String> changed = column -> !earlier.text(column).equals(now.text(column));
        // A crash leaves the postmaster and its start time as they were, but replaces every other process.
        List<String> then = earlier.texts("processes");
        List<String> present = now.texts("processes");
        boolean crashed = !then.isEmpty() && !present.isEmpty() && Collections.disjoint(then, present);
        if (changed.test("started")) {
            readings.event(
                    Event.Kind.SERVER_RESTARTED,
                    "restart",
                    "The server was restarted, or another has taken its place.");
        } else if (crashed) {
            readings.event(
                    Event.Kind.SERVER_RESTARTED,
                    "crash",
                    "The server recovered from a crash, which zeroes its statistics.");
        } else {
            // Before version 15, the database's time is also set when it first gets statistics at all.
            STATISTICS.stream()
                    .filter(changed)
                    .filter(which ->
                            connection.major() >= 15 || !earlier.text(which).isEmpty())
                    .forEach(which -> readings.event(
                            Event.Kind.STATISTICS_RESET, which, "The " + which + " statistics were reset."));
        }
    }
}
