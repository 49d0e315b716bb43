package io.pgsoak.doctor.server;

import io.pgsoak.doctor.Check;
import io.pgsoak.doctor.Opinion;
import io.pgsoak.doctor.Patient;
import io.pgsoak.model.Words;
import java.util.ArrayList;
import java.util.List;

/** A soak takes all that a server has, so it should not be one that somebody depends on. */
public final class RealUse implements Check {
    @Override
    public String name() {
        return "real_use";
    }

    @Override
    public Opinion examine(Patient patient) {
        if (patient.demand().onlyWatches()) {
            return Opinion.ok("Watching adds no load, so the server may be in use.");
        }
        Patient.Answer use = patient.ask("real_use");
        List<String> signs = new ArrayList<>();
        if (use.whole("sessions") > 0) {
            signs.add(Words.count(use.whole("sessions"), "other session") + " (such as " + use.text("a_session") + ")");
        }
        if (use.whole("tables") > 0) {
            signs.add(Words.count(use.whole("tables"), "other table") + " with rows (such as " + use.text("a_table")
                    + ")");
        }
        if (use.whole("standbys") > 0) {
            signs.add(Words.count(use.whole("standbys"), "replication connection"));
        }
        return signs.isEmpty()
                ? Opinion.ok("Nobody else seems to use the server.")
                : Opinion.warning(
                        "The server may be in real use: it has " + Words.list(signs) + ".",
                        "Soak a copy, or only watch this one with --workload none.");
    }
}
