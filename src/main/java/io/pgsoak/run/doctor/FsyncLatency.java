package io.pgsoak.run.doctor;

import static java.util.Objects.requireNonNull;

import com.google.common.math.Quantiles;
import io.pgsoak.model.Format;
import io.pgsoak.sample.host.LocalServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * How long a commit waits for the disk. Timing a commit would write to the target, so this times a file of pgsoak's own
 * on the same disk, or else asks for the server's own timings.
 */
final class FsyncLatency implements DoctorCheck {
    private static final int MAX_SYNCS = 15;
    private static final Duration MAX_LENGTH = Duration.ofMillis(200);
    private static final int PAGE_BYTES = 8192;

    private final double slowMillis;

    FsyncLatency() {
        this(10);
    }

    FsyncLatency(double slowMillis) {
        this.slowMillis = slowMillis;
    }

    @Override
    public CheckResult examine(CheckContext context) throws IOException {
        CheckContext.Answer settings = context.ask("settings");
        if (!settings.is("fsync")) {
            return CheckResult.warning(
                    "The server has fsync off, so the run will show none of the stalls that a disk causes.",
                    "Turn fsync on, unless that is what you mean to test.");
        }
        Optional<Path> data = context.local().flatMap(LocalServer::dataDirectory);
        Path own = context.dataDir();
        while (!Files.isDirectory(own)) {
            own = requireNonNull(own.getParent());
        }
        if (data.isPresent() && Files.isWritable(own)) {
            Path wal = data.get().resolve("pg_wal");
            if (Files.getFileStore(Files.exists(wal) ? wal : data.get()).equals(Files.getFileStore(own))) {
                return evaluate(medianMillis(own), "A sync of the server's disk takes ");
            }
        }
        long major = settings.whole("major");
        if (major >= 14) {
            CheckContext.Answer syncs = context.ask(major >= 18 ? "wal_syncs.18" : "wal_syncs.14");
            if (syncs.has("millis") && syncs.number("millis") > 0) {
                return evaluate(syncs.number("millis"), "By the server's own timing, a sync of its WAL takes ");
            }
        }
        return CheckResult.unknown(
                "The data directory is not on the server's disk, and the server has not timed its syncs.",
                "Turn track_wal_io_timing on (from version 14), or run pg_test_fsync on the server.");
    }

    private CheckResult evaluate(double millis, String what) {
        String text = what + Format.millis(millis);
        return millis <= slowMillis
                ? CheckResult.ok(text + ".")
                : CheckResult.warning(
                        text + ", which holds each client to " + Format.number(1000 / millis) + " commits a second.",
                        "Put the WAL on a faster disk, stop what else writes there, or use more clients.");
    }

    private static double medianMillis(Path directory) throws IOException {
        List<Double> millis = new ArrayList<>();
        Path file = Files.createTempFile(directory, "fsync", ".tmp");
        try (FileChannel channel =
                FileChannel.open(file, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            // The first sync also allocates the page, which one of the WAL does not.
            sync(channel);
            long deadline = System.nanoTime() + MAX_LENGTH.toNanos();
            do {
                millis.add(sync(channel));
            } while (millis.size() < MAX_SYNCS && System.nanoTime() - deadline < 0);
        }
        return Quantiles.median().compute(millis);
    }

    private static double sync(FileChannel channel) throws IOException {
        long began = System.nanoTime();
        channel.write(ByteBuffer.allocate(PAGE_BYTES), 0);
        channel.force(false);
        return (double) (System.nanoTime() - began) / 1e6;
    }
}
