package io.pgsoak.run.doctor;

import io.pgsoak.diagnosis.Engine;
import io.pgsoak.model.Format;

/** Each node of a cluster has series of its own, which fill the heap only as the run goes on. */
final class Heap implements DoctorCheck {
    private static final double OWN_BYTES = 100e6;
    private static final int SERIES_A_NODE = 270;
    private static final int SERIES_A_NODE_EACH_SECOND = 10;

    /** A point takes 20 bytes, and a series has room for up to twice as many as it holds. */
    private static final int BYTES_A_POINT = 40;

    @Override
    public String name() {
        return "heap";
    }

    @Override
    public CheckResult examine(CheckContext context) {
        int nodes = context.nodeCount();
        double pointsASecond = SERIES_A_NODE_EACH_SECOND
                + SERIES_A_NODE
                        * 1000.0
                        / (double) context.config().sampling().interval().toMillis();
        double wanted = OWN_BYTES
                + nodes
                        * pointsASecond
                        * (double) Engine.memory(context.config()).toSeconds()
                        * BYTES_A_POINT;
        double heap = (double) Runtime.getRuntime().maxMemory();
        return nodes == 0 || wanted < heap
                ? CheckResult.ok("pgsoak's heap of " + Format.bytes(heap) + " is enough.")
                : CheckResult.warning(
                        "Watching " + Format.count(nodes, "node") + " may take " + Format.bytes(wanted)
                                + " of heap, and pgsoak has " + Format.bytes(heap) + ".",
                        "Set JAVA_OPTS=-Xmx" + (long) Math.ceil(1.25 * wanted / 1e9)
                                + "g, or a longer sampling.interval.");
    }
}
