package io.pgsoak.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** PostgreSQL's own pgbench, against which pgsoak's scripts are held. */
public record RealPgbench(TestDatabase database, Path directory) {
    /** All that it prints for a script, whether or not that fails. */
    public String run(String script, String... options) throws IOException, InterruptedException {
        Path program = TestServer.shared().program("pgbench");
        assumeTrue(Files.isExecutable(program), "This build of PostgreSQL has no pgbench to compare with.");
        Path file = Files.writeString(directory.resolve("real.sql"), script);
        List<String> command =
                new ArrayList<>(List.of(program.toString(), "--no-vacuum", "--random-seed=1", "--file=" + file));
        command.addAll(List.of(options));
        command.add(database.url());
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        process.waitFor();
        return output;
    }

    /** What its {@code debug} has printed, such as {@code int 5}. */
    public static List<String> debugged(String output) {
        return Pattern.compile("(?m)^debug\\(.*?\\): (.*)$")
                .matcher(output)
                .results()
                .map(found -> found.group(1))
                .toList();
    }
}
