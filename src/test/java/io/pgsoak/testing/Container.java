package io.pgsoak.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A real systemd in namespaces of its own, where a package can be installed without touching this machine. */
public final class Container implements AutoCloseable {
    private static final Path SCRIPT = Path.of("src/test/resources/io/pgsoak/app/container.sh");

    private final Path directory;
    private final Path cgroup;
    private final Process unshare;

    /** The files of the given directory appear in {@code /run/dist}. Skips the test where this cannot be done. */
    public Container(Path directory, Path packages) throws Exception {
        this.directory = directory;
        assumeTrue(Files.exists(Path.of("/lib/systemd/systemd")) && Shell.has("dpkg"), "This needs systemd and dpkg");
        assumeTrue(
                Shell.run(directory, "unshare", "--mount", "--pid", "--fork", "--cgroup", "--net", "true")
                                .status()
                        == 0,
                "This needs root, with the right to make namespaces");
        String hierarchy = Shell.run(directory, "findmnt", "-nf", "-t", "cgroup2", "-O", "rw", "-o", "TARGET")
                .output();
        assumeTrue(!hierarchy.isEmpty(), "This needs a cgroup2 hierarchy that can be written");
        cgroup = Files.createDirectory(
                Path.of(hierarchy, "pgsoak-test-" + ProcessHandle.current().pid()));
        Path log = directory.resolve("container.log");
        unshare = new ProcessBuilder(
                        "sh",
                        "-c",
                        "echo $$ >\"$0/cgroup.procs\" && exec unshare --mount --pid --kill-child --cgroup --net --ipc --uts \"$@\"",
                        cgroup.toString(),
                        SCRIPT.toAbsolutePath().toString(),
                        Files.createDirectory(directory.resolve("scratch")).toString(),
                        packages.toAbsolutePath().toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            Await.until("systemd is up", () -> {
                assertThat(unshare.isAlive()).as(Files.readString(log)).isTrue();
                return init().isPresent() && run("systemctl is-system-running").status() == 0;
            });
        } catch (Exception | AssertionError e) {
            close();
            throw e;
        }
    }

    /** Runs a line of shell as root inside. */
    public Shell run(String line) throws IOException, InterruptedException {
        return Shell.run(
                directory,
                "nsenter",
                "--all",
                "--root",
                "--wd",
                "--target",
                Long.toString(init().orElseThrow().pid()),
                "env",
                "-i",
                "PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
                "LANG=C.UTF-8",
                "sh",
                "-ec",
                line);
    }

    /** Absent until the script has left this machine's files behind, so that no command can reach those. */
    private Optional<ProcessHandle> init() {
        return unshare.children()
                .filter(child -> child.info().command().orElse("").endsWith("/systemd"))
                .findFirst();
    }

    @Override
    public void close() throws Exception {
        // The end of process 1 ends every other in its namespace.
        unshare.children().forEach(ProcessHandle::destroyForcibly);
        unshare.waitFor();
        Await.until(
                "the cgroup is gone",
                () -> Shell.run(directory, "find", cgroup.toString(), "-depth", "-type", "d", "-delete")
                                .status()
                        == 0);
    }
}
