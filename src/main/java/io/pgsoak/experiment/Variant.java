package io.pgsoak.experiment;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.pgsoak.config.Config;
import io.pgsoak.load.Workloads;
import io.pgsoak.model.Format;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One configuration among those of an experiment: a cell, a point or a trial.
 *
 * @param keys how it differs from the experiment's own configuration, as it may be shown
 */
public record Variant(String label, Map<String, String> keys, Config config) {
    /** What may differ between the steps. The rest belongs to the process, which is one for all. */
    private static final List<String> GROUPS = List.of(
            "target",
            "workload",
            "schedule",
            "limits",
            "sampling",
            "guard",
            "alerts.window",
            "alerts.thresholds",
            "alerts.silence");

    /** Lays keys over it. A mistake is reported with the label. */
    Variant with(String newLabel, Map<String, JsonNode> changes) {
        Map<String, String> shown = new LinkedHashMap<>(keys);
        try {
            changes.forEach((key, value) -> {
                requireVariable(key);
                shown.put(key, show(key, value));
            });
            return new Variant(newLabel, Collections.unmodifiableMap(shown), config.with(changes));
        } catch (SoakException e) {
            throw about(newLabel, e);
        }
    }

    /** The same with settings of the private server that the user has not made, and that are not worth showing. */
    Variant unlessSet(Map<String, String> settings) {
        Map<String, JsonNode> changes = new HashMap<>();
        if (config.target().url() == null) {
            Map<String, String> set = Workloads.serverSettings(config);
            settings.forEach((name, value) -> {
                if (!set.containsKey(name)) {
                    changes.put("target.managed.settings." + name, TextNode.valueOf(value));
                }
            });
        }
        return new Variant(label, keys, config.with(changes));
    }

    /** An error that says where it arose. */
    static SoakException about(String label, SoakException error) {
        String problem = "In " + Format.quote(label) + ": " + error.problem();
        return error.kind() == SoakException.Kind.BAD_INPUT
                ? SoakException.badInput(problem, error.hint())
                : SoakException.unable(problem, error.hint());
    }

    static String show(String key, JsonNode value) {
        String text = value.isNull() ? "unset" : value.isValueNode() ? value.asText() : value.toString();
        return Format.oneLine(
                key.equals("schedule") && value.isArray()
                        ? Format.count(value.size(), "line")
                        : Secrets.maskSetting(key, text));
    }

    private static void requireVariable(String key) {
        if (GROUPS.stream().noneMatch(group -> (key + ".").startsWith(group + "."))) {
            throw SoakException.badInput(
                    "An experiment cannot vary " + Format.quote(Secrets.mask(key)) + ".",
                    "Write a whole key, such as workload.clients or target.managed.settings.max_wal_size. It must begin with "
                            + String.join(", ", GROUPS) + ".");
        }
    }
}
