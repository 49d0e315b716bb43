package io.pgsoak.doctor.server;

import io.pgsoak.doctor.Check;
import io.pgsoak.doctor.Opinion;
import io.pgsoak.doctor.Patient;

/** A standby, or a server that is read-only by default, takes no load. */
public final class Writable implements Check {
    @Override
    public String name() {
        return "writable";
    }

    @Override
    public Opinion examine(Patient patient) {
        if (!patient.isReadOnly()) {
            return Opinion.ok("The target accepts writes.");
        }
        if (patient.demand().onlyWatches()) {
            return Opinion.ok("The target is read-only, and watching writes nothing.");
        }
        return Opinion.blocker(
                patient.place() + " is a standby or is read-only.",
                patient.ask("settings").is("standby")
                        ? "Point the URL at a primary that accepts writes."
                        : "Turn default_transaction_read_only off for this role, or point the URL at a primary that accepts writes.");
    }
}
