package io.pgsoak.diagnosis.projection;

import static io.pgsoak.diagnosis.projection.VacuumSetting.*;

/** How much of what vacuum reads is in shared buffers, and for how long a page stays dirty there. */
final class Buffers {
    final double checkpointSeconds;

    private final double sharedBytes;
    /** What would have been expected in the run, with the settings that it had. */
    private final double measuredMissShare;

    private double missShare;

    Buffers(ServerModel server, VacuumSettings settings) {
        double writtenBytes = server.writtenBytes();
        sharedBytes = settings.get(SHARED_BUFFERS);
        // A checkpoint is asked for when about half of max_wal_size has been written.
        checkpointSeconds = Math.min(
                settings.get(CHECKPOINT_TIMEOUT),
                settings.get(MAX_WAL_SIZE) / 2 / Math.max(1e-9, server.rate() * server.walBytesPerSecond()));
        measuredMissShare = missShare(server.measuredSharedBuffers(), writtenBytes);
        missShare = missShare(sharedBytes, writtenBytes);
    }

    /** Takes the size of the tables that are written. */
    void resize(double writtenBytes) {
        missShare = missShare(sharedBytes, writtenBytes);
    }

    Pass.Cache of(TableModel table) {
        double seen = table.calibration().missShare();
        double share = Double.isNaN(seen) ? missShare : seen + missShare - measuredMissShare;
        return new Pass.Cache(checkpointSeconds, Math.max(0, Math.min(1, share)));
    }

    private static double missShare(double sharedBytes, double writtenBytes) {
        return Math.max(0, 1 - sharedBytes / Math.max(1, writtenBytes));
    }
}
