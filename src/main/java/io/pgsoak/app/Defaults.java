package io.pgsoak.app;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.Config;
import io.pgsoak.config.Yaml;
import io.pgsoak.load.Workloads;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The built-in settings. {@code config.yml} spells them out for users, and a test keeps the two the same. */
public final class Defaults {
    private Defaults() {}

    public static ObjectNode tree() {
        ObjectNode tree = read("defaults.yml");
        tree.withObjectProperty("workload").setAll(Workloads.defaults());
        return tree;
    }

    /** The same, with the keys of an experiment. */
    public static ObjectNode ofExperiment() {
        return tree().set(Config.EXPERIMENT, read("experiment.yml"));
    }

    private static ObjectNode read(String name) {
        try (InputStream in = requireNonNull(Defaults.class.getResourceAsStream(name))) {
            return (ObjectNode) Yaml.parse(name, in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
