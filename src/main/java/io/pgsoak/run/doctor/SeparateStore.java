package io.pgsoak.run.doctor;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Sql;

/** History that is kept on the server under test adds to its load, and fails with it. */
final class SeparateStore implements DoctorCheck {
    @Override
    public String name() {
        return "store";
    }

    @Override
    public CheckResult examine(CheckContext context) {
        ConnectionString url = context.config().store().url();
        if (url == null) {
            return CheckResult.ok("History is kept in a file.");
        }
        // Addresses cannot tell, since one server has many. No two start in the same microsecond.
        String started = new Database(url)
                .jdbi("doctor")
                .withHandle(store -> store.select(Sql.file(CheckContext.class, "started.sql"))
                        .mapTo(String.class)
                        .one());
        return started.equals(context.ask("started").text("started"))
                ? CheckResult.warning(
                        "store.url is on the server under test, so history adds to its load, and cannot be written while it is down.",
                        "Keep history on another server.")
                : CheckResult.ok("History is kept on another server.");
    }
}
