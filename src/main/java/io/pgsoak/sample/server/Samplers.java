package io.pgsoak.sample.server;

import io.pgsoak.config.Config;
import io.pgsoak.load.workload.StatementTimer;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.TrendInterval;
import io.pgsoak.sample.host.CpuSampler;
import io.pgsoak.sample.host.DiskSampler;
import io.pgsoak.sample.host.MemorySampler;
import io.pgsoak.sample.host.ServerIoSampler;
import io.pgsoak.sample.log.LogSampler;
import io.pgsoak.sample.space.BloatSampler;
import io.pgsoak.sample.space.IndexSampler;
import io.pgsoak.sample.space.RelationRegistry;
import io.pgsoak.sample.space.RelationSampler;
import io.pgsoak.sample.statement.StatementSampler;
import io.pgsoak.sample.statement.StatementWaits;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Every sampler. */
public final class Samplers {
    /** The one SQL file that belongs with {@link #ofTarget}. */
    private static final String TARGET_ONLY = "bgwriter";

    private Samplers() {}

    /**
     * The samplers of one run.
     *
     * @param grown how live data and bloat grew before this run was resumed
     */
    public static List<Sampler> all(Config config, RelationRegistry.Earlier grown, List<StatementTimer> timers) {
        StatementWaits waits = new StatementWaits();
        return Stream.concat(ofTarget(config, timers, waits).stream(), ofServer(config, grown, false, waits).stream())
                .toList();
    }

    /** Those that run on each server that holds data. */
    static List<Sampler> ofServer(Config config, RelationRegistry.Earlier grown, boolean shards, StatementWaits waits) {
        RelationRegistry registry = new RelationRegistry(grown);
        List<Sampler> samplers = new ArrayList<>(SqlSampler.all(name -> !name.equals(TARGET_ONLY)));
        samplers.addAll(List.of(
                new DatabaseSizeSampler(),
                new WalRetentionSampler(),
                new ReplicationSampler(),
                new CheckpointSampler(),
                new SettingsSampler(),
                new RestartSampler(),
                new VacuumProgressSampler(),
                new HorizonSampler(),
                new WaitSampler(waits),
                new RelationSampler(registry, shards, config.alerts().window()),
                new BloatSampler(registry, config.sampling().bloatBytesPerSecond()),
                new IndexSampler(new TrendInterval(config.alerts().window()), registry),
                new DiskSampler(),
                new ServerIoSampler()));
        return samplers;
    }

    /** Those that run only on the server that the URL names. */
    public static List<Sampler> ofTarget(Config config, List<StatementTimer> timers, StatementWaits waits) {
        List<Sampler> samplers = new ArrayList<>(List.of(
                new LivenessSampler("pulse"),
                new IoSampler(),
                new BlockingSampler(),
                new StatementSampler(new TrendInterval(config.alerts().window()), timers, waits),
                new CounterSampler(new TrendInterval(config.alerts().window())),
                new LogSampler(config.target().logFile()),
                new CpuSampler(config.scale().drivers() == 0),
                new MemorySampler()));
        samplers.addAll(SqlSampler.all(TARGET_ONLY::equals));
        if (config.target().diskCapacity() != null) {
            samplers.add(new OtherDatabasesSampler());
        }
        if (!config.sampling().queries().isEmpty()) {
            samplers.add(new UserGaugeSampler(config.sampling().queries()));
        }
        return samplers;
    }
}
