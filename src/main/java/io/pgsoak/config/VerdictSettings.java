package io.pgsoak.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.SoakException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings that a run's forecasts and verdict depend on. They can be read from those that are stored with it.
 *
 * @param fall the share of its throughput that a run may lose and still be level
 * @param errors the share of its transactions that may fail
 * @param diskCapacity in bytes; null if it is not set
 */
public record VerdictSettings(
        Duration window,
        boolean fixedRate,
        boolean scheduled,
        double fall,
        double errors,
        List<AlertsConfig.Silence> silences,
        @Nullable Long diskCapacity,
        Limits limits) {

    /** Not YAML's reader, which refuses some characters and long keys that JSON takes. */
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Takes the configuration of a run, as JSON. It may lack any key that came with a later release, so few are read. */
    public static VerdictSettings stored(String json) {
        ConfigNode root = new ConfigNode("", parse(json));
        ConfigNode alerts = root.section("alerts");
        return new VerdictSettings(
                AlertsConfig.window(alerts),
                root.section("workload").has("rate"),
                new ScheduleConfig(root).setsRates(),
                AlertsConfig.Thresholds.fall(alerts.section("thresholds")),
                AlertsConfig.Thresholds.errors(alerts.section("thresholds")),
                AlertsConfig.silences(alerts),
                TargetConfig.diskCapacity(root.section("target")),
                Limits.read(root.section("limits")));
    }

    public boolean isSilenced(AlertName name, String subject) {
        return silences.stream().anyMatch(silence -> silence.covers(name, subject));
    }

    private static ObjectNode parse(String json) {
        try {
            return JSON.readValue(json, ObjectNode.class);
        } catch (JsonProcessingException e) {
            throw SoakException.badInput("The run's configuration is damaged.", "Restore the history from a copy.");
        }
    }
}
