package io.pgsoak.load.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.Config;
import io.pgsoak.config.Yaml;
import java.util.function.Function;

/**
 * A value of {@code workload.type}, as a workload declares it.
 *
 * @param defaults in YAML, every key under {@code workload} that this type alone reads, with its default
 * @param shareable whether several drivers can each run a share of it
 * @param factory checks those keys
 */
public record WorkloadType(String name, String defaults, boolean shareable, Function<Config, Workload> factory) {
    public ObjectNode keys() {
        return (ObjectNode) Yaml.parse(name, defaults.getBytes(UTF_8));
    }
}
