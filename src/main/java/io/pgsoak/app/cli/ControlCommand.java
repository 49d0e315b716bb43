package io.pgsoak.app.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.app.Exit;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.run.datadir.DataDir;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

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

    @Command(
            name = "stop",
            header = "End the run that is going on, for good.",
            description =
                    "Its data is checked and its report written. It also ends the loading of data, and cuts a check short. A server goes on serving, and does not repeat the run.",
            footer = {"%nExample:", "  pgsoak stop --data-dir /var/lib/pgsoak"})
    static final class Stop extends ControlCommand {
        Stop() {
            super("/runs/latest/stop");
        }
    }

    @Command(
            name = "pause",
            header = "Hold the load of the run that is going on.",
            description = "'pgsoak resume' lets it go on.",
            footer = {"%nExample:", "  pgsoak pause --data-dir /var/lib/pgsoak"})
    static final class Pause extends ControlCommand {
        Pause() {
            super("/runs/latest/pause");
        }
    }

    @Command(
            name = "resume",
            header = "Let a paused run go on.",
            description = "For a run whose pgsoak has ended, use 'pgsoak server' or 'pgsoak run --resume'.",
            footer = {"%nExample:", "  pgsoak resume --data-dir /var/lib/pgsoak"})
    static final class Resume extends ControlCommand {
        Resume() {
            super("/runs/latest/resume");
        }
    }

    @Command(
            name = "rate",
            header = "Change the rate of the run that is going on.",
            description = "It holds for the rest of the run, also after a restart.",
            footer = {"%nExample:", "  pgsoak rate 1500 --data-dir /var/lib/pgsoak"})
    static final class Rate extends ControlCommand {
        @Parameters(paramLabel = "TPS", description = "Transactions a second, or max for as fast as the server goes.")
        private String rate = "";

        Rate() {
            super("/runs/latest/rate");
        }

        @Override
        void fill(ObjectNode body) {
            body.put("rate", rate(rate));
        }
    }

    @Command(
            name = "note",
            header = "Put a note on the timeline of the run that is going on.",
            footer = {"%nExample:", "  pgsoak note 'Raised max_wal_size to 16GB' --data-dir /var/lib/pgsoak"})
    static final class Note extends ControlCommand {
        @Parameters(arity = "1..*", paramLabel = "TEXT", description = "The note. Several words are joined by spaces.")
        private List<String> words = new ArrayList<>();

        Note() {
            super("/runs/latest/notes");
        }

        @Override
        void fill(ObjectNode body) {
            body.put("text", String.join(" ", words));
        }
    }
}
