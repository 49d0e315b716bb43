package io.pgsoak.run.doctor;

import io.pgsoak.load.Workloads;
import io.pgsoak.load.age.AgePlan;
import io.pgsoak.load.workload.AgeRules;
import io.pgsoak.model.Format;
import java.io.IOException;
import java.util.Optional;

/** Whether the clients and the data are sized so that the run measures the server. */
final class SizingChecks {
    private static final int MAX_CLIENTS_EACH = 4;

    private SizingChecks() {}

    /** With more busy threads than cores, latency is mostly waiting for a core. */
    static CheckResult busyThreads(CheckContext context) throws IOException {
        int cores = context.host().cores();
        int clients = context.requirements().clients();
        boolean local = context.local().isPresent();
        boolean flatOut = clients > 0
                && context.config().load().rate() == null
                && !context.requirements().thinks();
        // A client waits while its backend works, so the two make one busy thread.
        if (local && flatOut && context.config().scale().drivers() == 0 && clients > cores) {
            return CheckResult.warning(
                    clients + " clients run flat out on " + Format.count(cores, "core")
                            + " that pgsoak shares with the server, so they will wait for each other.",
                    "Use --clients " + cores + " or set a --rate, or drive the server from another host.");
        }
        Optional<Double> load = context.host().value("proc/loadavg", "").map(Double::valueOf);
        if (clients > 0 && load.isPresent() && load.get() > cores) {
            return CheckResult.warning(
                    "This host already has " + Format.number(load.get()) + " busy threads on "
                            + Format.count(cores, "core") + ", which will show as variation.",
                    "Stop the other work, or use a quieter host.");
        }
        if (flatOut && (!local || clients > cores)) {
            return CheckResult.unknown(
                    "The server's cores cannot be counted from here.",
                    "Check that it has about " + clients + ", or set a --rate.");
        }
        return CheckResult.ok(flatOut ? "Each client has a core." : "The run does not by itself keep every core busy.");
    }

    /** Data that is always cached hides what bloat and checkpoints do to a database that is not. */
    static CheckResult fitsInMemory(CheckContext context) throws IOException {
        RunRequirements requirements = context.requirements();
        if (requirements.dataBytes() == 0) {
            return CheckResult.ok("pgsoak does not know how large this workload's data is.");
        }
        double shared = context.ask("settings").number("shared_bytes");
        Optional<Double> machine = context.local().isEmpty()
                ? Optional.empty()
                : context.host()
                        .value("proc/meminfo", "MemTotal:")
                        .map(kilobytes -> 1024 * Double.parseDouble(kilobytes));
        Optional<Double> memory = Optional.ofNullable(context.config().target().memoryBytes())
                .map(Long::doubleValue)
                .or(() -> machine);
        double cache = Math.max(shared, memory.orElse(0.0));
        double bytes = requirements.dataBytes()
                + Workloads.agePlan(context.config())
                        .flatMap(AgePlan::volume)
                        .map(AgeRules.Volume::bytes)
                        .orElse(0.0);
        String data = "The data (about " + Format.bytes(bytes) + ")";
        String where = (cache > shared ? "the server's memory (" : "shared_buffers (") + Format.bytes(cache) + ")";
        if (bytes < cache) {
            long enough = (long) Math.ceil(2 * cache / requirements.footprint().bytesEach());
            return CheckResult.warning(
                    data + " fits in " + where + ", so hardly a read will reach the disk.",
                    "To test reads too, use " + requirements.footprint().option() + enough + " or more.");
        }
        return memory.isPresent()
                ? CheckResult.ok(data + " is larger than " + where + ".")
                : CheckResult.unknown(
                        data + " is larger than " + where + ", but the server's memory cannot be seen from here.",
                        "To test reads too, make the data larger than that memory.");
    }

    /** Every Payment updates its warehouse's one row, so clients that share a warehouse queue for it. */
    static CheckResult fewWarehouses(CheckContext context) {
        RunRequirements requirements = context.requirements();
        if (requirements.onlyWatches()) {
            return CheckResult.ok("pgsoak drives no load.");
        }
        if (!requirements.hasWarehouses()) {
            return CheckResult.ok("The workload has no warehouses.");
        }
        if (requirements.thinks()) {
            return CheckResult.ok(
                    "The terminals key in and think, so the number of clients says little about waits for a row.");
        }
        int warehouses = requirements.footprint().units();
        String text = Format.count(requirements.clients(), "client") + " for " + Format.count(warehouses, "warehouse");
        int enough = (requirements.clients() - 1) / MAX_CLIENTS_EACH + 1;
        return warehouses >= enough
                ? CheckResult.ok("With " + text + ", few will wait for a row.")
                : CheckResult.warning(
                        "With " + text + ", the run will mostly measure waiting for the warehouses' rows.",
                        "Use --warehouses " + enough + " or more, or at most " + MAX_CLIENTS_EACH * warehouses
                                + " clients.");
    }
}
