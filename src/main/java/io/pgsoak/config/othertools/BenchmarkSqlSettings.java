package io.pgsoak.config.othertools;

import io.pgsoak.model.SoakException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The properties of BenchmarkSQL 4.1, 5 and 6. */
final class BenchmarkSqlSettings {
    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);
    private static final BigDecimal ROUNDING = new BigDecimal("0.005");
    private static final int TERMINALS_IN_A_WAREHOUSE = 10;

    /** Version 5.1's weights for keys that are absent. The other versions need them all. */
    private static final List<Map.Entry<String, String>> WEIGHTS = List.of(
            Map.entry("payment", "43.47826"),
            Map.entry("orderStatus", "4.347827"),
            Map.entry("delivery", "4.347826"),
            Map.entry("stockLevel", "4.347827"));

    private final ImportedKeys keys;
    private final ImportedConfig translation;

    private BenchmarkSqlSettings(ImportedKeys keys, String version) {
        this.keys = keys;
        translation = new ImportedConfig("BenchmarkSQL " + version, keys);
    }

    static ImportedConfig translate(ImportedKeys keys) {
        boolean six = keys.has("sutThreads") || keys.has("monkeys");
        boolean five =
                Stream.of("db", "terminalWarehouseFixed", "useStoredProcedures").anyMatch(keys::has);
        BenchmarkSqlSettings file = new BenchmarkSqlSettings(keys, six ? "6" : five ? "5" : "4.1");
        new LoginKeys("db", "conn", "user").translate(keys, file.translation);
        file.translation.setStandardTpcc();
        file.translation.copy("warehouses", "workload.warehouses");
        file.translation.copy("loadWorkers", "workload.loadWorkers");
        if (six) {
            file.terminalsOnThreads();
        } else {
            file.terminalsOnConnections(five);
        }
        file.rampUp();
        file.weights(six);
        return file.translation;
    }

    /** Versions 4.1 and 5: each terminal has a connection, and neither keys in nor thinks. */
    private void terminalsOnConnections(boolean five) {
        translation.copy("terminals", "workload.clients");
        long minutes = keys.whole("runMins", 0).orElse(0L);
        long each = keys.whole("runTxnsPerTerminal", 0).orElse(0L);
        if ((minutes > 0) == (each > 0) && (keys.has("runMins") || keys.has("runTxnsPerTerminal"))) {
            throw SoakException.badInput(
                    "runMins and runTxnsPerTerminal are both " + (each > 0 ? "set." : "0."),
                    "Set one of them, and the other to 0.");
        }
        if (minutes > 0) {
            translation.set("workload.duration", minutes + "m", "runMins");
        } else if (each > 0) {
            long terminals = keys.whole("terminals", 1)
                    .orElseThrow(() ->
                            SoakException.badInput("runTxnsPerTerminal is set, but terminals is not.", "Set it."));
            translation.set("workload.transactions", each * terminals, "runTxnsPerTerminal x terminals");
        }
        keys.whole("limitTxnsPerMin", -1)
                .filter(limit -> limit > 0)
                .ifPresent(limit -> translation.set(
                        "workload.rate",
                        BigDecimal.valueOf(limit).divide(BigDecimal.valueOf(60), MathContext.DECIMAL64),
                        "limitTxnsPerMin / 60"));
        boolean fixed = !five || keys.isTrue("terminalWarehouseFixed");
        translation.set("workload.homeWarehouse", fixed ? "fixed" : "roaming", keys.source("terminalWarehouseFixed"));
        translation.set(
                "workload.storedProcedures", keys.isTrue("useStoredProcedures"), keys.source("useStoredProcedures"));
    }

    /** Version 6: the specification's terminals share a number of connections. */
    private void terminalsOnThreads() {
        translation.copy("sutThreads", "workload.clients");
        keys.whole("runMins", 1).ifPresent(minutes -> translation.set("workload.duration", minutes + "m", "runMins"));
        BigDecimal keying = keys.number("keyingTimeMultiplier").orElse(BigDecimal.ONE);
        BigDecimal thinking = keys.number("thinkTimeMultiplier").orElse(BigDecimal.ONE);
        translation.set("workload.keyingTime", keying, keys.source("keyingTimeMultiplier"));
        translation.set("workload.thinkTime", thinking, keys.source("thinkTimeMultiplier"));
        long multiplier = keys.whole("terminalMultiplier", 1).orElse(1L);
        // Ten that think are the default, which goes on to follow the warehouses if those are overridden.
        if (multiplier > 1 || keying.add(thinking).signum() == 0) {
            long warehouses = keys.whole("warehouses", 1)
                    .orElseThrow(() -> SoakException.badInput(
                            "The number of terminals follows from warehouses, which is not set.", "Set it."));
            translation.set(
                    "workload.terminals",
                    BigDecimal.valueOf(warehouses * multiplier).multiply(BigDecimal.valueOf(TERMINALS_IN_A_WAREHOUSE)),
                    "10 x warehouses x terminalMultiplier");
        }
        translation.set("workload.homeWarehouse", "fixed", "as always there");
        String application = keys.text("application").orElse("Generic");
        if (!List.of("Generic", "PostgreSQLStoredProc").contains(application)) {
            throw keys.wrong("application", "Generic or PostgreSQLStoredProc");
        }
        translation.set("workload.storedProcedures", !application.equals("Generic"), keys.source("application"));
    }

    private void rampUp() {
        Optional<Long> before = keys.whole("rampupMins", 0);
        before.filter(minutes -> minutes > 0)
                .ifPresent(minutes ->
                        translation.set("workload.warmUp", minutes + "m", "rampupMins, on top of the duration"));
        // Only rampupMins makes the run longer.
        keys.whole("rampupTerminalMins", 0)
                .map(minutes -> Math.min(minutes, before.orElse(minutes)))
                .filter(minutes -> minutes > 0)
                .ifPresent(minutes ->
                        translation.set("workload.rampUp", minutes + "m", "rampupTerminalMins, within rampupMins"));
    }

    /** In every version New-Order gets what the other four leave of 100. Before 6 its own key is only checked. */
    private void weights(boolean six) {
        BigDecimal rest = HUNDRED;
        for (Map.Entry<String, String> type : WEIGHTS) {
            String key = type.getKey() + "Weight";
            BigDecimal weight = keys.number(key).orElseGet(() -> new BigDecimal(type.getValue()));
            translation.set("workload.weights." + type.getKey(), weight, keys.source(key));
            rest = rest.subtract(weight);
        }
        BigDecimal stated =
                six ? BigDecimal.ZERO : keys.number("newOrderWeight").orElse(BigDecimal.ZERO);
        if (stated.subtract(rest).compareTo(ROUNDING) > 0) {
            throw SoakException.badInput(
                    "The weights add up to "
                            + HUNDRED.subtract(rest)
                                    .add(stated)
                                    .stripTrailingZeros()
                                    .toPlainString() + ".",
                    "They are percentages. Give all five, and let them add up to 100.");
        }
        translation.set("workload.weights.newOrder", rest.max(BigDecimal.ZERO), "what the other weights leave of 100");
    }
}
