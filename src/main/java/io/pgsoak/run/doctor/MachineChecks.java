package io.pgsoak.run.doctor;

import io.pgsoak.diagnosis.Engine;
import io.pgsoak.model.Format;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The limits and settings of the machine that pgsoak runs on. */
final class MachineChecks {
    private static final String LIMITS = "proc/self/limits";
    /** What the JVM, HTTP and the store take of each, at the least and with room to spare. */
    private static final int MIN_OTHERS = 20;

    private static final int SPARE = 200;
    private static final double OWN_BYTES = 100e6;
    private static final int SERIES_A_NODE = 270;
    private static final int SERIES_A_NODE_EACH_SECOND = 10;
    /** A point takes 20 bytes, and a series has room for up to twice as many as it holds. */
    private static final int BYTES_A_POINT = 40;

    /** The JDBC driver's buffers and tables of types. */
    private static final double BYTES_A_CLIENT = 55e3;

    private static final String CPUS = "sys/devices/system/cpu";

    private MachineChecks() {}

    /** Each connection takes pgsoak a file descriptor and a thread. */
    static CheckResult ulimit(CheckContext context) throws IOException {
        Optional<String> files = context.host().value(LIMITS, "Max open files");
        Optional<String> threads = context.host().value(LIMITS, "Max processes");
        if (files.isEmpty() || threads.isEmpty()) {
            return CheckResult.unknown(
                    "This system has no /" + LIMITS + ".", "Compare ulimit -n and -u with the number of clients.");
        }
        int connections = context.config().scale().drivers() > 0
                ? context.requirements().others()
                : context.requirements().connections();
        int wanted = connections + SPARE;
        if (limit(files.get()) < wanted) {
            String text = "pgsoak may open " + files.get() + " files, and needs about " + wanted + ".";
            String fix = "Raise the limit with ulimit -n " + 2 * wanted + ", or with LimitNOFILE in the unit.";
            return limit(files.get()) < connections + MIN_OTHERS
                    ? CheckResult.blocker(text, fix)
                    : CheckResult.warning(text, fix);
        }
        // The private server's backends may count against the same limit. It does not bind root, so it never blocks.
        int tasks = context.config().target().url() == null ? wanted + connections : wanted;
        if (limit(threads.get()) < tasks) {
            return CheckResult.warning(
                    "This user may have " + threads.get() + " processes and threads, and the run needs about " + tasks
                            + ".",
                    "Raise the limit with ulimit -u " + 2 * tasks + ", or with LimitNPROC in the unit.");
        }
        return CheckResult.ok(
                "The limits on open files (" + files.get() + ") and processes (" + threads.get() + ") are enough.");
    }

    private static long limit(String limit) {
        return limit.equals("unlimited") ? Long.MAX_VALUE : Long.parseLong(limit);
    }

    /** Each client takes heap. So does each node of a cluster, whose series fill it only as the run goes on. */
    static CheckResult heap(CheckContext context) {
        return heap(context, (double) Runtime.getRuntime().maxMemory());
    }

    static CheckResult heap(CheckContext context, double heap) {
        int nodes = context.nodeCount();
        double pointsASecond = SERIES_A_NODE_EACH_SECOND
                + SERIES_A_NODE
                        * 1000.0
                        / (double) context.config().sampling().interval().toMillis();
        int clients = context.config().scale().drivers() > 0
                ? 0
                : context.config().load().clients();
        double wanted = OWN_BYTES
                + clients * BYTES_A_CLIENT
                + nodes
                        * pointsASecond
                        * (double) Engine.memory(context.config()).toSeconds()
                        * BYTES_A_POINT;
        return (nodes == 0 && clients * BYTES_A_CLIENT < OWN_BYTES) || wanted < heap
                ? CheckResult.ok("pgsoak's heap of " + Format.bytes(heap) + " is enough.")
                : CheckResult.warning(
                        (nodes == 0 ? Format.count(clients, "client") : "Watching " + Format.count(nodes, "node"))
                                + " may take " + Format.bytes(wanted) + " of heap, and pgsoak has " + Format.bytes(heap)
                                + ".",
                        "Set JAVA_OPTS=-Xmx" + (long) Math.ceil(1.25 * wanted / 1e9)
                                + (nodes == 0 ? "g." : "g, or a longer sampling.interval."));
    }

    /** A governor that saves power changes the speed of the cores during a run, which looks like variation of the server. */
    static CheckResult cpuGovernor(CheckContext context) throws IOException {
        Set<String> governors = new TreeSet<>();
        for (String name : context.host().names(CPUS)) {
            if (name.matches("cpu[0-9]+")) {
                context.host()
                        .value(CPUS + "/" + name + "/cpufreq/scaling_governor", "")
                        .ifPresent(governors::add);
            }
        }
        if (governors.isEmpty()) {
            return CheckResult.unknown("This host shows no CPU governor, as is usual in a virtual machine.", null);
        }
        governors.remove("performance");
        return governors.isEmpty()
                ? CheckResult.ok("This host's CPU governor is performance.")
                : CheckResult.warning(
                        "This host's CPU governor is " + String.join(" and ", governors)
                                + ", so the speed of its cores will vary.",
                        "Run cpupower frequency-set -g performance.");
    }
}
