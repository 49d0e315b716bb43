package io.pgsoak.report.text;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.model.Format;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What a run was made with, from its manifest: the versions, the hardware and the server's settings. */
public final class SetupText {
    private SetupText() {}

    public static String render(JsonNode manifest) {
        List<String> lines = new ArrayList<>(List.of(
                manifest.at("/server/version").asText(),
                "pgsoak " + manifest.at("/pgsoak/version").asText()));
        JsonNode server = manifest.path("serverHost");
        lines.add("Server: " + (server.isObject() ? hardware(server) : "its host is not seen from here"));
        if (!server.isObject() && manifest.path("driverHost").isObject()) {
            lines.add("Driver: " + hardware(manifest.path("driverHost")));
        }
        lines.add("");
        manifest.at("/server/settings").properties().forEach(setting -> lines.add(assignment(setting)));
        manifest.at("/server/relationOptions")
                .properties()
                .forEach(relation -> relation.getValue()
                        .properties()
                        .forEach(option -> lines.add(relation.getKey() + ": " + assignment(option))));
        return lines.stream().map(line -> Format.oneLine(line) + "\n").collect(Collectors.joining());
    }

    private static String assignment(Map.Entry<String, JsonNode> setting) {
        return setting.getKey() + " = " + setting.getValue().asText();
    }

    private static String hardware(JsonNode host) {
        return host.path("processor").asText() + ", "
                + Format.count(host.path("cores").asLong(), "core") + ", "
                + Format.bytes(host.path("memoryBytes").asDouble()) + ", "
                + host.path("system").asText();
    }
}
