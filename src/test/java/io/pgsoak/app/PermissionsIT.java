package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PermissionsIT {
    @Test
    @LongInCi
    void onlyItsUserCanReadWhatPgsoakWritesAndACommandKeepsTheUsersUmask(@TempDir Path directory) throws Exception {
        Files.writeString(directory.resolve("config.yml"), """
                workload: {type: none, duration: 3s}
                schedule: [{command: touch by-command}]
                logging: {appenders: [{type: file, currentLogFilename: logs/pgsoak.log, archive: false}]}
                """);
        String url = "--url=" + TestServer.shared().emptyDatabase().url();
        List<String> generous = List.of("sh", "-c", "umask 022; exec \"$@\"", "sh");
        for (String command : List.of("run config.yml --port=0 " + url, "export --out out", "report --html out.html")) {
            try (Pgsoak pgsoak = new Pgsoak(directory, Map.of(), generous, command.split(" "))) {
                assertThat(pgsoak.exitStatus()).as(pgsoak.err()).isZero();
            }
        }

        List<String> open = new ArrayList<>();
        try (Stream<Path> all = Files.walk(directory)) {
            for (Path path : all.skip(1).toList()) {
                if (PosixFilePermissions.toString(Files.getPosixFilePermissions(path))
                        .substring(3)
                        .matches(".*[rw].*")) {
                    open.add(directory.relativize(path).toString());
                }
            }
        }
        assertThat(directory.resolve("logs/pgsoak.log")).isNotEmptyFile();
        assertThat(open).contains("by-command").isSubsetOf("by-command", "config.yml");
    }
}
