package io.pgsoak.config;

import java.util.List;

/** The default of {@code workload.protocol}. */
public final class ScriptProtocol {
    public static final String KEY = "protocol";
    public static final List<String> BUILT_IN_SCRIPTS = List.of("tpcb-like", "simple-update", "select-only");
    public static final int MAX_SCRIPTS = 128;

    static final String PREPARED = "prepared";

    private ScriptProtocol() {}

    /** Plain pgbench's, but for the built-in scripts on their own tables, which leave the same data when they are prepared. */
    static String defaultFor(ConfigNode workload, LoadConfig load) {
        boolean hasOwnSql = load.type().equals("pgbench")
                && (workload.has("setup")
                        || !workload.texts("script", MAX_SCRIPTS).stream()
                                .map(entry -> entry.strip().replaceFirst("@[0-9]+$", ""))
                                .allMatch(BUILT_IN_SCRIPTS::contains));
        return hasOwnSql ? "simple" : PREPARED;
    }
}
