package io.pgsoak.experiment;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import io.pgsoak.config.Config;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Texts;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One run of an experiment.
 *
 * @param repeat counted from 1
 */
public record PlannedRun(Variant variant, int repeat, Start start) {
    /** Fingerprints are stored, so the order in which they take the workload's keys is part of that format. */
    private static final String KEY_ORDER =
            "type warehouses scale script protocol variables setup clients rate duration "
                    + "transactions rampUp warmUp connectionLifetime readsOnStandbys terminals keyingTime thinkTime storedProcedures "
                    + "loadWorkers growth homeWarehouse isolation foreignKeys partitions tableOptions weights insert ingest seed";

    /** The data that a step begins with. */
    public enum Start implements Labelled {
        /** As it was when it was loaded. */
        FRESH,
        /** As the last run left it. */
        SAME,
        /** The same, after {@code VACUUM FULL}. */
        COMPACTED
    }

    public Config config() {
        return variant.config();
    }

    /** The same for two steps only if one can stand for the other, so that an edited file keeps the steps that it did not touch. */
    String fingerprint() {
        ObjectNode settings = config().masked().retain("target", "workload", "schedule", "limits");
        ObjectNode workload = settings.objectNode();
        Splitter.on(' ').split(KEY_ORDER).forEach(workload::putNull);
        settings.set("workload", workload.setAll(settings.withObjectProperty("workload")));
        // Keys that came later count only where they are set.
        List<String> released = List.of("maxP99", "minTps", "maxVariation", "maxGrowthPerDay");
        settings.withObjectProperty("limits")
                .properties()
                .removeIf(limit -> limit.getValue().isNull() && !released.contains(limit.getKey()));
        workload.remove("pathsFrom");
        Stream.of("source", "capturedRate", "age", "ageReplay")
                .filter(key -> workload.path(key).isNull())
                .forEach(workload::remove);
        if (!config().ageing().ageBurnsIds()) {
            workload.remove("ageBurnsIds");
        }
        if (config().target().memoryBytes() == null) {
            settings.withObject("/target/managed").remove("memory");
        }
        return Texts.sha256(variant.label() + "\n" + repeat + start + settings).substring(0, 16);
    }

    /** How long its load lasts; empty if that depends on the server. */
    public Optional<Duration> length() {
        LoadConfig load = config().load();
        Long transactions = load.transactions();
        Double rate = load.rate();
        return transactions != null && rate != null
                ? Optional.of(Duration.ofSeconds((long) Math.min(1e12, Math.ceil(transactions.doubleValue() / rate))))
                : Optional.ofNullable(load.duration());
    }
}
