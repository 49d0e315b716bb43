package io.pgsoak.postgres.server;

import io.pgsoak.model.Format;
import io.pgsoak.model.MemoryLimit;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Texts;
import io.pgsoak.os.MemoryCgroup;
import io.pgsoak.os.OsUser;
import io.pgsoak.os.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds a private server to {@code target.managed.memory}: by a cgroup, or else by keeping its data out of the page cache. */
record ServerMemory(MemoryLimit limit, Optional<MemoryCgroup> cgroup) {
    private static final Logger LOG = LoggerFactory.getLogger(ServerMemory.class);

    private static final int FIRST_WITH_DIRECT_IO = 16;
    private static final long PAGE_BYTES = 8192;

    static ServerMemory of(long bytes, ClusterFiles cluster, Installation installation) throws IOException {
        if (Files.getFileStore(cluster.data()).type().equals("tmpfs")) {
            throw SoakException.unable(
                    "target.managed.memory is set, but the private server's files are in memory, on a tmpfs.",
                    "Use a --data-dir on a disk.");
        }
        try {
            return new ServerMemory(
                    new MemoryLimit(bytes, MemoryLimit.CGROUP),
                    Optional.of(MemoryCgroup.create(cgroupName(cluster), bytes)));
        } catch (IOException e) {
            String why = Format.oneLine(e.toString().replaceFirst("^java\\.\\S*\\.(IOException: )?", ""));
            if (installation.major() < FIRST_WITH_DIRECT_IO) {
                throw SoakException.unable(
                        "target.managed.memory needs a cgroup on PostgreSQL " + installation.major()
                                + ", and pgsoak cannot make one: " + why + ".",
                        "Start it with 'systemd-run --user --scope -p Delegate=yes pgsoak ...', give its service Delegate=memory and ProtectControlGroups=no, or use target.managed.version 16 or later.");
            }
            LOG.info("pgsoak cannot make a cgroup ({}), so the private server gets debug_io_direct.", why);
            return new ServerMemory(new MemoryLimit(bytes, MemoryLimit.DIRECT_IO), Optional.empty());
        }
    }

    static String cgroupName(ClusterFiles cluster) {
        return "pgsoak-server-" + Texts.sha256(cluster.data().toString()).substring(0, 12);
    }

    /** The sessions, autovacuum and the page cache need the last quarter. */
    static long mostForBuffers(long bytes) {
        return bytes / 4 * 3;
    }

    /** To be called once the settings are written, and before the server starts. */
    void prepare(ClusterFiles cluster, Installation installation, OsUser account) throws InterruptedException {
        String data = cluster.data().toString();
        String pages = account.run(PgCtl.START, installation.program("postgres"), "-D", data, "-C", "shared_buffers")
                .output()
                .strip();
        if (pages.matches("\\d+") && Long.parseLong(pages) * PAGE_BYTES > mostForBuffers(limit.bytes())) {
            throw SoakException.badInput(
                    "shared_buffers is " + Format.bytes((double) (Long.parseLong(pages) * PAGE_BYTES))
                            + ", which is over three quarters of target.managed.memory, "
                            + Format.bytes((double) limit.bytes()) + ".",
                    "Lower target.managed.settings.shared_buffers, or leave it out.");
        }
        // A cached page counts against the cgroup that first read it, so these would be the server's for free.
        Program.Result evicted = account.run(
                PgCtl.START,
                "sh",
                "-c",
                "find \"$0/base\" -type f -size +512k -exec sh -c 'for file; do dd of=\"$file\" oflag=nocache conv=notrunc,nocreat,fdatasync count=0 || exit; done' sh {} +",
                data);
        if (!evicted.succeeded()) {
            LOG.warn(
                    "Data that is already in the page cache does not count against target.managed.memory, and cannot be put out of it: {}.",
                    Program.summaryText(evicted.output()));
        }
    }
}
