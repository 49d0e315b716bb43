package io.pgsoak.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link Chaos}, in namespaces where its packets, mounts and processes touch nothing else. */
@LongInCi
class ChaosIT {
    private static final List<String> APART =
            List.of("unshare", "--net", "--mount", "--ipc", "--pid", "--fork", "--kill-child", "--mount-proc");

    /** Those that say why it failed. */
    private static final int LAST_LINES = 25;

    @Test
    void oneRunOutlivesEveryFault(@TempDir Path directory) throws Exception {
        assumeTrue(
                Shell.run(directory, "sh", "-c", String.join(" ", APART) + " tc qdisc add dev lo root pfifo limit 0")
                                .status()
                        == 0,
                "This needs tc, and root with the right to make namespaces");
        assumeTrue(Shell.has("faketime"), "This needs libfaketime");
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
        List<String> command = new ArrayList<>(APART);
        // The shell stays as process 1, and collects the orphans.
        command.addAll(List.of("sh", "-c", "\"$@\"; exit $?", "sh"));
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Chaos.class.getName(),
                directory.toString(),
                System.getProperty("chaos.faults", Integer.toString(ChaosFault.values().length)),
                System.getProperty("chaos.seed", "1")));
        Process chaos = new ProcessBuilder(command).redirectErrorStream(true).start();
        List<String> output = new ArrayList<>();
        chaos.inputReader().lines().forEach(line -> {
            System.out.println(line);
            output.add(line);
        });
        int status = chaos.waitFor();
        if (status != 0) {
            try (Stream<Path> files = Files.list(directory)) {
                for (Path log : files.filter(
                                file -> file.getFileName().toString().startsWith("stderr"))
                        .toList()) {
                    System.out.println(Files.readString(log));
                }
            }
        }
        assertThat(status)
                .as(String.join("\n", output.subList(Math.max(0, output.size() - LAST_LINES), output.size())))
                .isZero();
    }
}
