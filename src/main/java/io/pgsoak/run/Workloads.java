package io.pgsoak.run;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.config.Config;
import io.pgsoak.config.Section;
import io.pgsoak.workload.Workload;
import io.pgsoak.workload.tpcc.Tpcc;
import java.security.SecureRandom;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.BiFunction;

/** Every kind of workload, by its {@code workload.type}. */
public final class Workloads {
    private static final Map<String, BiFunction<Section, String, Workload>> BY_TYPE = Map.of(Tpcc.TYPE, Tpcc::new);

    private Workloads() {}

    /** The configured workload, which checks its own keys. */
    public static Workload of(Config config) {
        Section section = config.workload();
        BiFunction<Section, String, Workload> factory =
                BY_TYPE.get(section.text("type").strip().toLowerCase(Locale.ROOT));
        if (factory == null) {
            throw section.wrong("type", String.join(" or ", new TreeSet<>(BY_TYPE.keySet())));
        }
        return factory.apply(section, config.target().schema());
    }

    /** The configured seed, or else a new one. */
    public static long seed(Config config) {
        return requireNonNullElse(config.load().seed(), new SecureRandom().nextLong() >>> 16);
    }
}
