package io.pgsoak.config.othertools;

import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** BenchBase's configuration for TPC-C. */
final class BenchBaseSettings {

    /** A transaction's name there, its key here, and the specification's keying and mean think time in milliseconds. */
    private record Type(String name, String key, int keyingMillis, int thinkMillis) {}

    private static final List<Type> TYPES = List.of(
            new Type("NewOrder", "newOrder", 18_000, 12_000),
            new Type("Payment", "payment", 3_000, 12_000),
            new Type("OrderStatus", "orderStatus", 2_000, 10_000),
            new Type("Delivery", "delivery", 2_000, 5_000),
            new Type("StockLevel", "stockLevel", 2_000, 5_000));

    private final ImportedKeys keys;
    private final ImportedConfig translation;

    private BenchBaseSettings(ImportedKeys keys) {
        this.keys = keys;
        translation = new ImportedConfig("BenchBase", keys);
    }

    static ImportedConfig translate(ImportedKeys keys) {
        BenchBaseSettings file = new BenchBaseSettings(keys);
        // Its forerunner, OLTP-Bench, had other names for these two.
        new LoginKeys(keys.has("dbtype") ? "dbtype" : "type", keys.has("DBUrl") ? "DBUrl" : "url", "username")
                .translate(keys, file.translation);
        List<Type> types = file.types();
        BenchBasePhases phases = new BenchBasePhases(keys);
        file.data();
        file.clients(phases);
        phases.translateTimesAndRates(file.translation);
        file.mix(types, phases);
        return file.translation;
    }

    /** In the order of the weights. Nothing but their names says which benchmark a file is for. */
    private List<Type> types() {
        List<Type> types = new ArrayList<>();
        while (keys.has(typeKey(types.size(), "name"))) {
            String name = keys.text(typeKey(types.size(), "name")).orElse("");
            types.add(TYPES.stream()
                    .filter(type -> type.name.equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(() -> SoakException.badInput(
                            "It is for another benchmark: TPC-C has no transaction " + Format.quote(name) + ".",
                            "Of BenchBase's benchmarks, pgsoak runs TPC-C only.")));
        }
        return types.isEmpty() ? TYPES : types;
    }

    private void data() {
        translation.setStandardTpcc();
        long warehouses = keys.number("scalefactor").map(BigDecimal::longValue).orElse(1L);
        translation.set("workload.warehouses", Math.max(1, warehouses), keys.source("scalefactor"));
        translation.copy("loaderThreads", "workload.loadWorkers");
        keys.whole("randomSeed", -1)
                .filter(seed -> seed >= 0)
                .ifPresent(seed -> translation.set("workload.seed", seed, "randomSeed"));
    }

    private void clients(BenchBasePhases phases) {
        translation.copy(phases.terminalsKey(), "workload.clients");
        translation.set("workload.homeWarehouse", "fixed", "as always there");
        translation.set("workload.storedProcedures", false, "as always there");
        String isolation = switch (keys.text("isolation").orElse("TRANSACTION_SERIALIZABLE")) {
            case "TRANSACTION_SERIALIZABLE" -> "serializable";
            case "TRANSACTION_REPEATABLE_READ" -> "repeatable_read";
            case "TRANSACTION_READ_COMMITTED", "TRANSACTION_READ_UNCOMMITTED" -> "read_committed";
            default ->
                throw keys.wrong(
                        "isolation",
                        "TRANSACTION_READ_COMMITTED, TRANSACTION_REPEATABLE_READ or TRANSACTION_SERIALIZABLE");
        };
        translation.set("workload.isolation", isolation, keys.source("isolation"));
        if (keys.isTrue("newConnectionPerTxn")) {
            translation.set("workload.connectionLifetime", "transaction", "newConnectionPerTxn");
        }
    }

    private void mix(List<Type> types, BenchBasePhases phases) {
        List<BigDecimal> weights = phases.weights(types.size());
        for (Type type : TYPES) {
            BigDecimal weight = IntStream.range(0, types.size())
                    .filter(i -> types.get(i).equals(type))
                    .mapToObj(weights::get)
                    .reduce(BigDecimal.ZERO, BigDecimal::add);
            translation.set("workload.weights." + type.key, weight, "weights");
        }
        boolean keying = waits("preExecutionWait", "workload.keyingTime", types, weights, Type::keyingMillis);
        boolean thinking = waits("postExecutionWait", "workload.thinkTime", types, weights, Type::thinkMillis);
        if (keying || thinking) {
            translation.copy(phases.terminalsKey(), "workload.terminals");
        }
    }

    /** Sets the one multiple of the specification's times that gives the same mean wait, and so the same throughput. */
    private boolean waits(
            String element, String ours, List<Type> types, List<BigDecimal> weights, ToIntFunction<Type> specified) {
        double asked = 0;
        double usual = 0;
        for (int i = 0; i < types.size(); i++) {
            asked += weights.get(i).doubleValue()
                    * keys.whole(typeKey(i, element), 0).orElse(0L).doubleValue();
            usual += weights.get(i).doubleValue() * specified.applyAsInt(types.get(i));
        }
        if (asked > 0) {
            translation.set(
                    ours,
                    BigDecimal.valueOf(asked / usual).round(new MathContext(6)),
                    "the mean " + element + " over the specification's");
        }
        return asked > 0;
    }

    private static String typeKey(int index, String element) {
        return "transactiontypes/transactiontype[" + (index + 1) + "]/" + element;
    }
}
