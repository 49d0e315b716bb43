package io.pgsoak.app.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.app.Exit;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.run.datadir.DataDir;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command for the pgsoak that runs in the data directory. */
abstract class ControlCommand implements Callable<Integer> {
    @Option(
            names = "--config",
            paramLabel = "FILE",
            order = 19,
            description = "Take the data directory from this configuration.")
    private @Nullable String file;

    @Mixin
    private CommonOptions common = new CommonOptions();

    private final String path;

    ControlCommand(String path) {
        this.path = path;
    }

    void fill(ObjectNode body) {}

    @Override
    public final Integer call() throws InterruptedException {
        ObjectNode body = JsonNodeFactory.instance.objectNode();
        fill(body);
        JsonNode answer = DaemonClient.of(
                        new DataDir(common.load(file, Map.of()).dataDir()))
                .post(path, body);
        common.print(answer, () -> Format.oneLine(answer.path("text").asText()) + "\n");
        return Exit.DONE;
    }

    /** A rate as the API takes it. The daemon checks its range. */
    static @Nullable Double rate(String text) {
        if (text.equals("max")) {
            return null;
        }
        if (!text.matches("[0-9]{1,12}(\\.[0-9]{1,12})?")) {
            throw SoakException.badInput(
                    "The rate cannot be " + Format.quote(text) + ".",
                    "It must be transactions a second, such as 500 or 0.5, or max for as fast as the server goes.");
        }
        return Double.valueOf(text);
    }
}
