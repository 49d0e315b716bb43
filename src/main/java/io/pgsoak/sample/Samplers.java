package io.pgsoak.sample;

import io.pgsoak.config.Config;
import io.pgsoak.sample.activity.AutovacuumSampler;
import io.pgsoak.sample.activity.BlockingSampler;
import io.pgsoak.sample.activity.HorizonSampler;
import io.pgsoak.sample.activity.StatementSampler;
import io.pgsoak.sample.activity.VacuumProgressSampler;
import io.pgsoak.sample.activity.WaitSampler;
import io.pgsoak.sample.host.CpuSampler;
import io.pgsoak.sample.host.DiskSampler;
import io.pgsoak.sample.host.MemorySampler;
import io.pgsoak.sample.log.LogSampler;
import io.pgsoak.sample.server.BackgroundWriterSampler;
import io.pgsoak.sample.server.CheckpointSampler;
import io.pgsoak.sample.server.DatabaseSampler;
import io.pgsoak.sample.server.IoSampler;
import io.pgsoak.sample.server.OtherDatabasesSampler;
import io.pgsoak.sample.server.PulseSampler;
import io.pgsoak.sample.server.ReplicationSampler;
import io.pgsoak.sample.server.RestartSampler;
import io.pgsoak.sample.server.SettingsSampler;
import io.pgsoak.sample.server.UserGaugeSampler;
import io.pgsoak.sample.server.WalRetentionSampler;
import io.pgsoak.sample.server.WalSampler;
import io.pgsoak.sample.space.BloatSampler;
import io.pgsoak.sample.space.Inventory;
import io.pgsoak.sample.space.RelationSampler;
import java.util.ArrayList;
import java.util.List;

/** Every sampler. */
public final class Samplers {
    private Samplers() {}

    /**
     * The samplers of one run.
     *
     * @param grown how live data and bloat grew before this run was resumed
     */
    public static List<Sampler> all(Config config, Inventory.Split grown) {
        Inventory inventory = new Inventory(grown);
        List<Sampler> samplers = new ArrayList<>(List.of(
                new PulseSampler(),
                new WalSampler(),
                new WalRetentionSampler(),
                new ReplicationSampler(),
                new CheckpointSampler(),
                new BackgroundWriterSampler(),
                new IoSampler(),
                new DatabaseSampler(),
                new SettingsSampler(),
                new RestartSampler(),
                new AutovacuumSampler(),
                new VacuumProgressSampler(),
                new HorizonSampler(),
                new WaitSampler(),
                new BlockingSampler(),
                new StatementSampler(),
                new RelationSampler(inventory),
                new BloatSampler(inventory, config.sampling().bloatBytesPerSecond()),
                new LogSampler(config.target().logFile()),
                new CpuSampler(),
                new MemorySampler(),
                new DiskSampler()));
        if (config.target().diskCapacity() != null) {
            samplers.add(new OtherDatabasesSampler());
        }
        if (!config.sampling().queries().isEmpty()) {
            samplers.add(new UserGaugeSampler(config.sampling().queries()));
        }
        return samplers;
    }
}
