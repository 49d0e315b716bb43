package io.pgsoak.doctor.host;

import io.pgsoak.doctor.Check;
import io.pgsoak.doctor.Opinion;
import io.pgsoak.doctor.Patient;
import io.pgsoak.engine.Engine;
import io.pgsoak.model.Words;

/** Each node of a cluster has series of its own, which fill the heap only as the run goes on. */
public final class Heap implements Check {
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
    public Opinion examine(Patient patient) {
        int nodes = patient.nodes().size();
        double pointsASecond = SERIES_A_NODE_EACH_SECOND
                + SERIES_A_NODE
                        * 1000.0
                        / (double) patient.config().sampling().interval().toMillis();
        double wanted = OWN_BYTES
                + nodes
                        * pointsASecond
                        * (double) Engine.memory(patient.config()).toSeconds()
                        * BYTES_A_POINT;
        double heap = (double) Runtime.getRuntime().maxMemory();
        return nodes == 0 || wanted < heap
                ? Opinion.ok("pgsoak's heap of " + Words.bytes(heap) + " is enough.")
                : Opinion.warning(
                        "Watching " + Words.count(nodes, "node") + " may take " + Words.bytes(wanted)
                                + " of heap, and pgsoak has " + Words.bytes(heap) + ".",
                        "Set JAVA_OPTS=-Xmx" + (long) Math.ceil(1.25 * wanted / 1e9)
                                + "g, or a longer sampling.interval.");
    }
}
