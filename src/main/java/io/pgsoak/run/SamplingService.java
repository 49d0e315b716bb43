package io.pgsoak.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Futures;
import io.pgsoak.config.Config;
import io.pgsoak.load.driver.Endpoints;
import io.pgsoak.load.workload.StatementTimer;
import io.pgsoak.model.EngineInput;
import io.pgsoak.os.Threads;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.Pooling;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerScheduler;
import io.pgsoak.sample.server.ClusterSampling;
import io.pgsoak.sample.server.Manifest;
import io.pgsoak.sample.server.Samplers;
import io.pgsoak.sample.server.StandbySampler;
import io.pgsoak.sample.space.RelationRegistry;
import io.pgsoak.sample.statement.StatementWaits;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** All sampling of a run: of the target, of each node of its cluster, and of each standby. */
final class SamplingService implements AutoCloseable {
    /** Work on one server's samplers. */
    @FunctionalInterface
    private interface Round {
        void on(SamplerScheduler sampling) throws InterruptedException;
    }

    private final SamplerScheduler ofTarget;
    private final List<SamplerScheduler> all = new ArrayList<>();

    /**
     * Takes the samplers that the run has besides the usual ones, and how much its data has grown so far.
     *
     * @param schema whose tables are watched; an empty one stands for all
     */
    SamplingService(
            Config config,
            Database target,
            String schema,
            List<Sampler> more,
            List<StatementTimer> timers,
            RelationRegistry.Earlier grown,
            Supplier<Instant> clock,
            Consumer<EngineInput> sink) {
        Duration interval = config.sampling().interval();
        List<SamplerScheduler> nodes = ClusterSampling.schedulers(config, target, schema, grown, clock, sink);
        List<Sampler> samplers = new ArrayList<>(
                nodes.isEmpty()
                        ? Samplers.all(config, grown, timers)
                        : Samplers.ofTarget(config, timers, new StatementWaits()));
        samplers.addAll(more);
        ofTarget = new SamplerScheduler(target, schema, samplers, interval, clock, sink);
        all.add(ofTarget);
        all.addAll(nodes);
        for (Database standby : Endpoints.standbys(config.scale(), target)) {
            String name = standby.address().hosts();
            if (isPooled(standby)) {
                LoggerFactory.getLogger(SamplingService.class)
                        .warn(
                                "The standby {} is behind a pooler that shares its sessions, so it is not sampled.",
                                name);
            } else {
                all.add(SamplerScheduler.onOneThread(
                        standby, schema, List.of(new StandbySampler(name)), interval, 0, clock, sink));
            }
        }
    }

    ObjectNode readManifest() throws InterruptedException {
        return ofTarget.with(Manifest::read);
    }

    void sampleFirst() throws InterruptedException {
        sideBySide(SamplerScheduler::sampleFirst);
    }

    void sampleLast() throws InterruptedException {
        sideBySide(SamplerScheduler::sampleLast);
    }

    void sampleNow() {
        all.forEach(SamplerScheduler::sampleNow);
    }

    void start() {
        all.forEach(SamplerScheduler::start);
    }

    @Override
    public void close() {
        all.forEach(SamplerScheduler::close);
    }

    private void sideBySide(Round round) throws InterruptedException {
        ExecutorService threads = Executors.newCachedThreadPool(Threads.factory("watch-%d"));
        try {
            List<Callable<Boolean>> work = all.stream()
                    .<Callable<Boolean>>map(sampling -> () -> {
                        round.on(sampling);
                        return true;
                    })
                    .toList();
            threads.invokeAll(work).forEach(Futures::getUnchecked);
        } finally {
            threads.shutdownNow();
        }
    }

    /** One that is down is sampled, and shows as that. */
    private static boolean isPooled(Database standby) {
        try {
            return Pooling.behind(standby) != Pooling.NONE;
        } catch (SQLException e) {
            LoggerFactory.getLogger(SamplingService.class)
                    .warn("Cannot connect to the standby {}: {}.", standby.place(), Failures.describe(e));
            return false;
        }
    }
}
