package io.pgsoak.bench.verdicts;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A seed's truth, beside what pgsoak said.
 *
 * @param checks those that are not ok
 */
record Result(Truth truth, String verdict, List<String> checks) {
    static final String TRUTH = "truth.json";
    static final String SUMMARY = "summary.json";
    static final String SUSTAINABLE = "sustainable";
    static final String UNSUSTAINABLE = "unsustainable";
    static final String INCONCLUSIVE = "inconclusive";
    static final String NO_VERDICT = "none";

    private static final ObjectMapper JSON = new ObjectMapper();

    static Result read(Path folder) throws IOException {
        return of(JSON.readValue(folder.resolve(TRUTH).toFile(), Truth.class), summary(folder.resolve(SUMMARY)));
    }

    static Result of(Truth truth, JsonNode summary) {
        List<String> checks = new ArrayList<>();
        for (JsonNode check : summary.path("checks")) {
            String status = check.path("status").asText();
            if (!status.equals("ok")) {
                checks.add(check.path("name").asText() + " " + status);
            }
        }
        boolean stopped =
                List.of("stopped", "failed").contains(summary.path("state").asText());
        return new Result(truth, stopped ? NO_VERDICT : summary.path("verdict").asText(NO_VERDICT), checks);
    }

    String mark() {
        if (verdict.equals(truth.bad() ? UNSUSTAINABLE : SUSTAINABLE)) {
            return "right";
        }
        return verdict.equals(INCONCLUSIVE) ? "undecided" : verdict.equals(NO_VERDICT) ? "BROKEN" : "WRONG";
    }

    private static JsonNode summary(Path file) throws IOException {
        try {
            return Files.exists(file) ? JSON.readTree(Files.readString(file)) : MissingNode.getInstance();
        } catch (JacksonException e) {
            return MissingNode.getInstance();
        }
    }
}
