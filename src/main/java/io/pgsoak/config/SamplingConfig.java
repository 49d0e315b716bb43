package io.pgsoak.config;

import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * What is sampled, and how often.
 *
 * @param bloatBytesPerSecond what measuring bloat may read; 0 turns it off
 * @param sliceInterval how often a slice of the data is checked; zero for never
 * @param queries the user's own gauges, by name
 */
public record SamplingConfig(
        Duration interval, long bloatBytesPerSecond, Duration sliceInterval, Map<String, String> queries) {
    private static final int MAX_QUERIES = 50;

    public SamplingConfig {
        queries = Map.copyOf(queries);
    }

    static SamplingConfig read(ConfigNode sampling) {
        ConfigNode section = sampling.section("queries");
        if (section.keys().size() > MAX_QUERIES) {
            throw SoakException.badInput(
                    "sampling.queries has " + section.keys().size() + " queries.", "There may be " + MAX_QUERIES + ".");
        }
        Map<String, String> queries = new HashMap<>();
        for (String name : section.keys()) {
            if (!name.matches("[\\w.-]{1,63}")) {
                throw SoakException.badInput(
                        Format.quote(name) + " in sampling.queries is not a name for a gauge.",
                        "Use up to 63 letters, digits, dots, dashes and underscores.");
            }
            if (section.has(name)) {
                queries.put(name, section.text(name));
            }
        }
        return new SamplingConfig(
                sampling.duration("interval", Duration.ofSeconds(1), Duration.ofMinutes(10)),
                sampling.size("bloatBudget", 1L << 30),
                sampling.durationOr("never", "sliceInterval", Duration.ofSeconds(1), Duration.ofMinutes(30)),
                queries);
    }
}
