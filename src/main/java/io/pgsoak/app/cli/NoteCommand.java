package io.pgsoak.app.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code pgsoak note}. */
@Command(
        name = "note",
        header = "Put a note on the timeline of the run that is going on.",
        footer = {"%nExample:", "  pgsoak note 'Raised max_wal_size to 16GB' --data-dir /var/lib/pgsoak"})
final class NoteCommand extends ControlCommand {
    @Parameters(arity = "1..*", paramLabel = "TEXT", description = "The note. Several words are joined by spaces.")
    private List<String> words = new ArrayList<>();

    NoteCommand() {
        super("/runs/latest/notes");
    }

    @Override
    void fill(ObjectNode body) {
        body.put("text", String.join(" ", words));
    }
}
