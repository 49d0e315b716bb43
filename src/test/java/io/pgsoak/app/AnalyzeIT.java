package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.testing.Pgsoak;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AnalyzeIT {
    @TempDir
    Path directory;

    @Test
    void aRunThatEndsInAStallFailsUnlessThatIsSilenced() throws Exception {
        Files.writeString(
                directory.resolve("progress"),
                IntStream.rangeClosed(1, 400)
                        .mapToObj(second -> "progress: " + second + ".0 s, " + (second > 300 ? 0 : 1000) + ".0 tps\n")
                        .collect(Collectors.joining()));
        JsonNode found = Pgsoak.run(directory, "analyze", "--json", "progress").json(1);
        assertThat(found.get("format").asText()).isEqualTo("pgbench-progress");
        assertThat(found.get("intervals").asInt()).isEqualTo(400);
        assertThat(found.get("intervalSeconds").asInt()).isEqualTo(1);
        assertThat(found.at("/throughput/tps").asDouble()).isEqualTo(750);
        assertThat(found.at("/throughput/zeroSeconds").asInt()).isEqualTo(100);
        assertThat(found.get("alerts").findValuesAsText("name")).contains("throughput_stall");
        assertThat(found.has("runs")).isFalse();

        Pgsoak silenced = Pgsoak.run(directory, "analyze", "progress", "--set=alerts.silence=*");
        assertThat(silenced.exitStatus()).as(silenced.err()).isZero();
        assertThat(silenced.out()).contains("750 tps", "none");
    }

    @Test
    void aLimitIsHeldAgainstStandardInput() throws Exception {
        List<String> piped = List.of("sh", "-c", "printf '1,5\\n2,7\\n' | gzip | \"$@\"", "sh");
        try (Pgsoak pgsoak =
                new Pgsoak(directory, Map.of(), piped, "analyze", "--json", "-", "--set=limits.minTps=6.5")) {
            assertThat(pgsoak.json(1).at("/brokenLimits/0").asText())
                    .isEqualTo("The mean of 6 tps is under limits.minTps, 6.5.");
        }
    }
}
