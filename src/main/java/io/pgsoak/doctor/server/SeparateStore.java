package io.pgsoak.doctor.server;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.doctor.Check;
import io.pgsoak.doctor.Opinion;
import io.pgsoak.doctor.Patient;
import io.pgsoak.pg.Database;
import io.pgsoak.pg.Sql;

/** History that is kept on the server under test adds to its load, and fails with it. */
public final class SeparateStore implements Check {
    @Override
    public String name() {
        return "store";
    }

    @Override
    public Opinion examine(Patient patient) {
        ConnectionString url = patient.config().store().url();
        if (url == null) {
            return Opinion.ok("History is kept in a file.");
        }
        // Addresses cannot tell, since one server has many. No two start in the same microsecond.
        String started = new Database(url)
                .jdbi("doctor")
                .withHandle(store -> store.select(Sql.file(Patient.class, "started.sql"))
                        .mapTo(String.class)
                        .one());
        return started.equals(patient.ask("started").text("started"))
                ? Opinion.warning(
                        "store.url is on the server under test, so history adds to its load, and cannot be written while it is down.",
                        "Keep history on another server.")
                : Opinion.ok("History is kept on another server.");
    }
}
