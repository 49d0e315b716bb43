package io.pgsoak.run.doctor;

/** Whether the role may make or use pgsoak's tables, and see all of the statistics. */
final class Privileges implements DoctorCheck {
    @Override
    public String name() {
        return "privileges";
    }

    @Override
    public CheckResult examine(CheckContext context) {
        CheckContext.Answer rights = context.ask("privileges");
        String role = rights.text("role");
        if (!context.demand().onlyWatches()) {
            String schema = rights.text("schema");
            boolean loaded = rights.is("loaded");
            if (!rights.is("has_schema") && !rights.is("may_create_schema")) {
                String database = "DATABASE " + rights.text("database");
                return denied(role, "create the schema " + schema, "CREATE ON " + database);
            }
            if (rights.is("has_schema") && !(rights.is("may_use") && (loaded || rights.is("may_create")))) {
                return denied(role, "work in the schema " + schema, "USAGE, CREATE ON SCHEMA " + schema);
            }
            if (rights.has("closed")) {
                return denied(
                        role, "use " + schema + "." + rights.text("closed"), "ALL ON ALL TABLES IN SCHEMA " + schema);
            }
            if (!loaded && !rights.is("may_program")) {
                return denied(role, "write procedures in plpgsql", "USAGE ON LANGUAGE plpgsql");
            }
        }
        return rights.is("monitor")
                ? CheckResult.ok("The role " + role + " has all that the run needs.")
                : CheckResult.warning(
                        "The role " + role
                                + " cannot see other sessions or the size of the WAL, so some causes cannot be named.",
                        "GRANT pg_monitor TO " + role + ".");
    }

    private static CheckResult denied(String role, String what, String grant) {
        return CheckResult.blocker(
                "The role " + role + " may not " + what + ": permission denied.",
                "GRANT " + grant + " TO " + role + ", or set target.schema to a schema that it owns.");
    }
}
