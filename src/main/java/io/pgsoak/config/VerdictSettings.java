package io.pgsoak.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.connection.ClientEnvironment;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.SoakException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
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

    /** Stored settings may lack any key that came with a later release, so these are few. They were checked before. */
    record Stored(Target target, Alerts alerts, Limits limits) {
        record Target(
                @Allowed(max = TargetConfig.MAX_DISK, or = "unlimited") @Nullable
                Long diskCapacity) {}

        record Alerts(
                @Allowed(min = "1s", max = "3650d") Duration window,

                @Allowed(maxItems = AlertsConfig.MAX_SILENCES)
                List<String> silence,

                Shares thresholds) {}

        record Shares(
                @Allowed(max = "100%") double fall,
                @Allowed(max = "100%") double errors) {}
    }

    /** Takes the configuration of a run, as JSON. */
    public static VerdictSettings stored(String json) {
        ConfigGroup root = new ConfigGroup("", parse(json), ClientEnvironment.of(Map.of()));
        Limits.addGroups(root.node.withObjectProperty("limits"));
        Stored stored = root.bind(Stored.class);
        return new VerdictSettings(
                stored.alerts.window,
                root.group("workload").node.hasNonNull("rate"),
                new ScheduleConfig(root).setsRates(),
                stored.alerts.thresholds.fall,
                stored.alerts.thresholds.errors,
                AlertsConfig.silences(stored.alerts.silence),
                TargetConfig.limited(stored.target.diskCapacity),
                stored.limits);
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
