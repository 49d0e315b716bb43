package io.pgsoak.sample.server;

import io.pgsoak.config.Config;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Node;
import io.pgsoak.model.NodeInput;
import io.pgsoak.postgres.Citus;
import io.pgsoak.postgres.Database;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerScheduler;
import io.pgsoak.sample.space.RelationRegistry;
import io.pgsoak.sample.statement.StatementWaits;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The sampling of each node of a Citus cluster. */
public final class ClusterSampling {
    /** So many nodes are sampled in the same second, so that a large cluster does not come in one burst. */
    private static final int NODES_AT_ONCE = 12;

    private ClusterSampling() {}

    /** A scheduler for each node; none if the target is one server. */
    public static List<SamplerScheduler> schedulers(
            Config config,
            Database target,
            String schema,
            RelationRegistry.Earlier grown,
            Supplier<Instant> clock,
            Consumer<EngineInput> sink) {
        List<SamplerScheduler> schedulers = new ArrayList<>();
        boolean hasWorker = false;
        for (Citus.Member member : Citus.nodes(target)) {
            Node node = member.node();
            // Growth is summed over the nodes, so one that has shards goes on from it.
            boolean firstWorker = !hasWorker && node.role() == Node.Role.WORKER;
            hasWorker |= firstWorker;
            List<Sampler> samplers = Samplers.ofServer(
                    config, firstWorker ? grown : RelationRegistry.Earlier.NONE, true, new StatementWaits());
            // The target's own liveness probe stands for the coordinator's.
            if (node.role() != Node.Role.COORDINATOR) {
                samplers.add(new LivenessSampler("node_pulse"));
            }
            schedulers.add(SamplerScheduler.onOneThread(
                    member.database(),
                    schema,
                    samplers,
                    config.sampling().interval(),
                    (schedulers.size() + 1) / NODES_AT_ONCE,
                    clock,
                    input -> sink.accept(new NodeInput(node, input))));
        }
        return schedulers;
    }
}
