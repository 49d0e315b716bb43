package io.pgsoak.sample.host;

import io.pgsoak.model.Metric;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.util.List;
import java.util.Optional;

/**
 * What the server's own processes read from disks and write to them, whatever else uses those. Linux adds the counts of a
 * process that has ended to those of its parent, so the postmaster and its present children have all of them.
 */
public final class ServerIoSampler extends Sampler {
    private static final int ATTEMPTS = 5;

    private record Bytes(double read, double written) {
        static final Bytes NONE = new Bytes(0, 0);

        /**
         * Empty if the process is gone, or closed to us. Writes are what it passed to the kernel: {@code write_bytes} counts a whole
         * folio for each write into a clean one, which can be fifty times as much. Sockets count in neither.
         */
        static Optional<Bytes> of(long pid) {
            String io = Proc.read("/proc/" + pid + "/io");
            return Proc.number(io, "read_bytes")
                    .flatMap(read -> Proc.number(io, "wchar").map(written -> new Bytes(read, written)));
        }

        Bytes plus(Bytes other) {
            return new Bytes(read + other.read, written + other.written);
        }

        Bytes max(Bytes other) {
            return new Bytes(Math.max(read, other.read), Math.max(written, other.written));
        }
    }

    private long postmaster;
    private Bytes total = Bytes.NONE;

    public ServerIoSampler() {
        super("server_io");
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        LocalServer server = LocalServer.required(connection, readings).orElse(null);
        if (server == null) {
            return;
        }
        if (Bytes.of(server.postmaster()).isEmpty()) {
            readings.unavailable(
                    "The server's own reads and writes",
                    "Run pgsoak as the server's user or with CAP_SYS_PTRACE, so that it may read /proc/PID/io.");
            return;
        }
        if (server.postmaster() != postmaster) {
            postmaster = server.postmaster();
            total = Bytes.NONE;
        }
        // The postmaster is read first, so a child that ends meanwhile is missed, and never counted twice.
        boolean whole = false;
        for (int attempt = 0; attempt < ATTEMPTS && !whole; attempt++) {
            Optional<Bytes> parent = Bytes.of(postmaster);
            List<Optional<Bytes>> children =
                    server.processes().stream().skip(1).map(Bytes::of).toList();
            total = total.max(
                    children.stream().flatMap(Optional::stream).reduce(parent.orElse(Bytes.NONE), Bytes::plus));
            whole = children.stream().allMatch(Optional::isPresent) && parent.equals(Bytes.of(postmaster));
        }
        readings.add(Metric.SERVER_DISK_BYTES.of("read"), total.read, postmaster);
        readings.add(Metric.SERVER_DISK_BYTES.of("write"), total.written, postmaster);
    }
}
