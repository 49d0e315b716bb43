package io.pgsoak.sample.server;

import io.pgsoak.model.Metric;
import io.pgsoak.sample.Probe;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Row;
import io.pgsoak.sample.Sampler;

/** The WAL on disk, and the archiver that may keep it there. */
public final class WalRetentionSampler implements Sampler {
    @Override
    public String name() {
        return "wal_retention";
    }

    @Override
    public void read(Probe probe, Readings readings) {
        Row archiver = probe.row("archiver");
        if (archiver.is("enabled")) {
            readings.add(
                    Metric.WAL_ARCHIVE_ATTEMPTS.of("archived"), archiver.number("archived"), archiver.whole("epoch"));
            readings.add(Metric.WAL_ARCHIVE_ATTEMPTS.of("failed"), archiver.number("failed"), archiver.whole("epoch"));
        }
        if (!probe.isMonitor()) {
            readings.needsMonitor(probe);
            return;
        }
        Row files = probe.row("wal_files");
        readings.add(Metric.WAL_SIZE_BYTES.of(), files.number("bytes"));
        if (archiver.is("enabled")) {
            readings.add(Metric.WAL_ARCHIVE_WAITING_FILES.of(), files.number("waiting"));
        }
    }
}
