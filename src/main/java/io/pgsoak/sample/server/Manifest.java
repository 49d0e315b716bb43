package io.pgsoak.sample.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.model.Secrets;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.SamplerConnection;
import io.pgsoak.sample.host.LocalServer;
import io.pgsoak.sample.host.Machine;
import java.util.List;
import java.util.Optional;

/** What a person will later wish they had written down about the server and the machines. */
public final class Manifest {
    private Manifest() {}

    /** The server, its host if that is this one, and the driver's host. Secrets in settings are masked. */
    public static ObjectNode read(SamplerConnection connection) {
        ObjectNode manifest = JsonNodeFactory.instance.objectNode();
        ObjectNode server = manifest.putObject("server");
        QueryRow row = connection.row("manifest");
        server.put("version", row.text("version"))
                .put("standby", row.is("standby"))
                .put("encoding", row.text("encoding"))
                .put("collation", row.text("collation"));
        ObjectNode settings = server.putObject("settings");
        connection.settings().stream()
                .filter(setting -> setting.is("changed"))
                .forEach(setting -> settings.put(
                        setting.text("name"), Secrets.maskSetting(setting.text("name"), setting.text("value"))));
        putPairs(server.putObject("extensions"), row.texts("extensions"));
        ObjectNode options = server.putObject("relationOptions");
        connection
                .rows("relation_options")
                .forEach(relation -> putPairs(options.putObject(relation.text("name")), relation.texts("options")));

        Optional<LocalServer> local = LocalServer.behind(connection);
        manifest.set(
                "serverHost",
                local.<JsonNode>map(found -> Machine.describe(found.dataDirectory()))
                        .orElse(NullNode.instance));
        manifest.set("driverHost", Machine.describe(Optional.empty()));
        manifest.putObject("jvm")
                .put("name", System.getProperty("java.vm.name"))
                .put("version", Runtime.version().toString())
                .put("vendor", System.getProperty("java.vendor"))
                .put("maxHeapBytes", Runtime.getRuntime().maxMemory());
        return manifest;
    }

    private static void putPairs(ObjectNode node, List<String> pairs) {
        for (String pair : pairs) {
            int equals = pair.lastIndexOf('=');
            node.put(pair.substring(0, equals), pair.substring(equals + 1));
        }
    }
}
