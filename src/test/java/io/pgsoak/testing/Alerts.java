package io.pgsoak.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** Follows the alerts of a soak that is running. */
public final class Alerts {
    private Alerts() {}

    public static List<JsonNode> named(Pgsoak run, String name) throws Exception {
        return run.api("/runs/latest/alerts")
                .valueStream()
                .filter(alert -> alert.get("name").asText().equals(name))
                .toList();
    }

    /** Waits until it fires, and shows in the log and the metrics. */
    public static JsonNode awaitFiring(Pgsoak run, String name) throws Exception {
        Await.until(
                name + " fires",
                () -> named(run, name).stream()
                        .anyMatch(alert -> alert.get("resolvedAt").isNull()));
        run.awaitLog(name + " on ");
        assertThat(run.get("/metrics").body())
                .containsPattern("pgsoak_alerts_firing\\{alert=\"" + name + "\".*} [1-9]");
        List<JsonNode> all = named(run, name);
        return all.get(all.size() - 1);
    }

    public static void awaitResolved(Pgsoak run, String name) throws Exception {
        Await.until(
                name + " resolves", () -> named(run, name).stream().allMatch(alert -> alert.hasNonNull("resolvedAt")));
    }
}
