package io.pgsoak.config;

import java.util.List;

/** The default of {@code workload.protocol}. */
public final class ScriptProtocol {
    public static final String KEY = "protocol";
    public static final List<String> BUILT_IN_SCRIPTS = List.of("tpcb-like", "simple-update", "select-only");
    public static final int MAX_SCRIPTS = 128;

    static final String PREPARED = "prepared";

    private ScriptProtocol() {}

    record Sources(
            @Allowed(maxItems = MAX_SCRIPTS) List<String> script,
            @Allowed(maxItems = Integer.MAX_VALUE) List<String> setup) {}

    /** Plain pgbench's, but for the built-in scripts on their own tables, which leave the same data when they are prepared. */
    static String defaultFor(ConfigGroup workload, LoadConfig load) {
        if (!load.type().equals("pgbench")) {
            return PREPARED;
        }
        Sources sources = workload.bind(Sources.class);
        boolean builtIn = sources.script.stream().allMatch(ScriptProtocol::isBuiltIn);
        return builtIn && sources.setup.isEmpty() ? PREPARED : "simple";
    }

    /** Takes an entry of {@code workload.script}. */
    static boolean isBuiltIn(String entry) {
        return BUILT_IN_SCRIPTS.contains(entry.strip().replaceFirst("@[0-9]+$", ""));
    }
}
