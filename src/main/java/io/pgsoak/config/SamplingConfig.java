package io.pgsoak.config;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import java.time.Duration;
import java.util.Map;

/**
 * What is sampled, and how often.
 *
 * @param bloatBytesPerSecond what measuring bloat may read; 0 turns it off
 * @param sliceInterval how often a slice of the data is checked; zero for never
 * @param queries the user's own gauges, by name
 */
public record SamplingConfig(
        @Allowed(min = "1s", max = "10m") Duration interval,
        @JsonProperty("bloatBudget") @Allowed(max = "1GB") long bloatBytesPerSecond,
        @Allowed(min = "1s", max = "30m", or = "never") Duration sliceInterval,
        @JsonSetter(contentNulls = Nulls.SKIP) Map<String, String> queries) {
    private static final int MAX_QUERIES = 50;

    public SamplingConfig {
        if (queries.size() > MAX_QUERIES) {
            throw SoakException.badInput(
                    "sampling.queries has " + queries.size() + " queries.", "There may be " + MAX_QUERIES + ".");
        }

        for (String name : queries.keySet()) {
            if (!name.matches("[\\w.-]{1,63}")) {
                throw SoakException.badInput(
                        Format.quote(name) + " in sampling.queries is not a name for a gauge.",
                        "Use up to 63 letters, digits, dots, dashes and underscores.");
            }
        }
        queries = Map.copyOf(queries);
    }
}
