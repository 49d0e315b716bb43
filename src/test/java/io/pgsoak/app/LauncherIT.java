package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An installed copy of the launcher. */
class LauncherIT {
    @TempDir
    Path directory;

    @Test
    @LongInCi
    void aDamagedArchiveOfClassesIsMadeAgain() throws Exception {
        Path launcher = Files.copy(Path.of("pgsoak"), directory.resolve("pgsoak"), StandardCopyOption.COPY_ATTRIBUTES);
        Files.copy(Path.of("target", "pgsoak.jar"), directory.resolve("pgsoak.jar"));
        String[] check = {
            "env", "XDG_CACHE_HOME=" + directory.resolve("a cache"), launcher.toString(), "check", "--json"
        };
        String settings = Shell.run(directory, check).succeeded();
        Path history;
        try (Stream<Path> files = Files.list(directory.resolve("a cache/pgsoak"))) {
            history = files.filter(file -> file.toString().endsWith(".jsa"))
                    .findFirst()
                    .orElseThrow();
        }
        byte[] half = Arrays.copyOf(Files.readAllBytes(history), (int) Files.size(history) / 2);
        assertThat(half).isNotEmpty();
        Files.delete(history);
        Files.write(history, half);

        assertThat(Shell.run(directory, check).succeeded()).isEqualTo(settings).startsWith("{");
        assertThat(Files.size(history)).isGreaterThan(half.length);
    }
}
