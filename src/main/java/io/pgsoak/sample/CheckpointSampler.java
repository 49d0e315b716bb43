package io.pgsoak.sample;

import io.pgsoak.model.Metric;
import org.jspecify.annotations.Nullable;

/**
 * Checkpoints, and the time and buffers that they took. The server counts a timed checkpoint when its time comes, even
 * if it then skips it for lack of writes, so one is counted here only once it is seen to run.
 */
final class CheckpointSampler implements Sampler {
    private @Nullable Row before;
    private long timedThatRan;

    @Override
    public String name() {
        return "checkpoints";
    }

    @Override
    public void read(Probe probe, Readings readings) {
        Row row = probe.row("checkpoints");
        long epoch = row.whole("epoch");
        if (before != null && before.whole("epoch") == epoch && ran(before, row)) {
            timedThatRan += Math.max(0, row.whole("timed") - before.whole("timed"));
        }
        before = row;
        readings.add(Metric.CHECKPOINTS.of("timed"), (double) timedThatRan);
        readings.add(Metric.CHECKPOINTS.of("requested"), row.number("requested"), epoch);
        readings.add(Metric.CHECKPOINT_WRITE_SECONDS.of(), row.number("write_seconds"), epoch);
        readings.add(Metric.CHECKPOINT_SYNC_SECONDS.of(), row.number("sync_seconds"), epoch);
        readings.add(Metric.BGWRITER_BUFFERS.of("checkpointer"), row.number("buffers"), epoch);
        readings.add(Metric.CHECKPOINT_TIMEOUT_SECONDS.of(), row.number("timeout_seconds"));
    }

    private static boolean ran(Row before, Row now) {
        if (!before.text("last_checkpoint").equals(now.text("last_checkpoint"))) {
            return true;
        }
        // Without pg_monitor the checkpointer is hidden. It skips only when no WAL was written, so that has to do.
        Double running = now.number("running");
        return running == null ? !before.text("position").equals(now.text("position")) : running == 1;
    }
}
