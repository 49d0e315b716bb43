package io.pgsoak.sample.server;

import io.pgsoak.model.Metric;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;

/** The WAL on disk, and the archiver that may keep it there. */
final class WalRetentionSampler extends Sampler {

    WalRetentionSampler() {
        super("wal_retention");
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        QueryRow archiver = connection.row("archiver");
        readings.add(Metric.MAX_WAL_SIZE_BYTES.of(), archiver.number("max_wal_bytes"));
        if (archiver.is("enabled")) {
            readings.add(Metric.WAL_ARCHIVE_FAILING.of(), archiver.number("failing"));
            readings.add(
                    Metric.WAL_ARCHIVE_ATTEMPTS.of("archived"), archiver.number("archived"), archiver.whole("epoch"));
            readings.add(Metric.WAL_ARCHIVE_ATTEMPTS.of("failed"), archiver.number("failed"), archiver.whole("epoch"));
        }
        if (!connection.isMonitor()) {
            readings.add(Metric.WAL_RETAINED_BYTES.of(), Math.max(0, archiver.whole("slot_bytes")));
            readings.add(
                    Metric.WAL_SIZE_BOUND_BYTES.of(),
                    connection.row("wal_bound").number("bytes"));
            readings.needsMonitor(connection);
            return;
        }
        QueryRow files = connection.row("wal_files");
        readings.add(Metric.WAL_SIZE_BYTES.of(), files.number("bytes"));
        long unarchived = archiver.is("enabled") ? files.whole("waiting") * archiver.whole("segment_bytes") : 0;
        readings.add(Metric.WAL_RETAINED_BYTES.of(), Math.max(unarchived, archiver.whole("slot_bytes")));
        if (archiver.is("enabled")) {
            readings.add(Metric.WAL_ARCHIVE_WAITING_FILES.of(), files.number("waiting"));
        }
    }
}
