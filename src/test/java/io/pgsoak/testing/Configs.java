package io.pgsoak.testing;

import io.pgsoak.app.Defaults;
import io.pgsoak.config.Config;
import io.pgsoak.config.ConfigTree;
import java.util.Arrays;
import java.util.Map;

/** The defaults, with some keys set. */
public final class Configs {
    private Configs() {}

    public static Config of(String... assignments) {
        ConfigTree tree = new ConfigTree(Defaults.tree(), Map.of());
        Arrays.stream(assignments).forEach(tree::addAssignment);
        return new Config(tree.merged(), Map.of());
    }
}
