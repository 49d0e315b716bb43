package io.pgsoak.run.doctor;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.Format;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Sql;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.run.schedule.UndoLog;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;

/** What the server allows, and who else uses it. */
final class TargetChecks {
    private static final double TOLERATED_MILLIS = 1000;

    private TargetChecks() {}

    /** A standby, or a server that is read-only by default, takes no load. */
    static CheckResult writable(CheckContext context) {
        if (!context.isReadOnly()) {
            return CheckResult.ok("The target accepts writes.");
        }
        if (context.requirements().onlyWatches()) {
            return CheckResult.ok("The target is read-only, and watching writes nothing.");
        }
        return CheckResult.blocker(
                context.place() + " is a standby or is read-only.",
                context.ask("settings").is("standby")
                        ? "Point the URL at a primary that accepts writes."
                        : "Turn default_transaction_read_only off for this role, or point the URL at a primary that accepts writes.");
    }

    /** Whether the role may make or use pgsoak's tables, and see all of the statistics. */
    static CheckResult privileges(CheckContext context) {
        CheckContext.Answer rights = context.ask("privileges");
        String role = rights.text("role");
        if (!context.requirements().onlyWatches()) {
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

    /** Whether the clients, the upkeep and the samplers can all connect. */
    static CheckResult freeConnections(CheckContext context) {
        RunRequirements requirements = context.requirements();
        CheckContext.Answer limit = context.ask("connections");
        if (!requirements.onlyWatches() && context.hasOtherEndpoints()) {
            return CheckResult.unknown(
                    "The clients connect to other entry points than the target.",
                    "Check that those have room for "
                            + Format.count(requirements.clients() + requirements.upkeep(), "connection") + ".");
        }
        long theirs = limit.whole("theirs");
        long taken = theirs + limit.whole("ours");
        long most = limit.whole("most");
        String parts = requirements.onlyWatches()
                ? ""
                : " (" + Format.count(requirements.clients(), "client") + ", " + requirements.upkeep()
                        + " for upkeep and " + requirements.others() + " to watch)";
        String text = "The run needs up to " + requirements.connections() + " connections" + parts + ". By "
                + limit.text("name") + " this role may have " + most + ", of which " + Math.max(0, most - taken)
                + " are free.";
        String fix = (requirements.onlyWatches() ? "End" : "Use fewer clients, end") + " other sessions, or "
                + limit.text("fix") + ".";
        if (most - theirs < requirements.fewestConnections()) {
            return CheckResult.blocker(text, fix);
        }
        return most - taken < requirements.connections() ? CheckResult.warning(text, fix) : CheckResult.ok(text);
    }

    /** History that is kept on the server under test adds to its load, and fails with it. */
    static CheckResult separateStore(CheckContext context) {
        ConnectionString url = context.config().store().url();
        if (url == null) {
            return CheckResult.ok("History is kept in a file.");
        }
        // Addresses cannot tell, since one server has many. No two start in the same microsecond.
        String started = new Database(url)
                .jdbi("doctor")
                .withHandle(store -> Sql.text(store, Sql.file(CheckContext.class, "started.sql")));
        return started.equals(context.ask("started").text("started"))
                ? CheckResult.warning(
                        "store.url is on the server under test, so history adds to its load, and cannot be written while it is down.",
                        "Keep history on another server.")
                : CheckResult.ok("History is kept on another server.");
    }

    /** The server's log and its checkpoints are put on pgsoak's timeline by the server's clock. */
    static CheckResult clockSkew(CheckContext context) {
        Clock clock = context.host().clock();
        double before = (double) clock.millis();
        double server = context.ask("clock").number("millis");
        double after = (double) clock.millis();
        // The server read its clock at some time in between, so a slow answer is no skew.
        double ahead = server > after ? server - after : Math.min(0, server - before);
        return Math.abs(ahead) <= TOLERATED_MILLIS
                ? CheckResult.ok("The server's clock agrees with this host's.")
                : CheckResult.warning(
                        "The server's clock is " + Format.seconds(Math.abs(ahead) / 1000)
                                + (ahead > 0 ? " ahead of" : " behind")
                                + " this host's, so the times in its log will not match the timeline.",
                        "Synchronise both with NTP: timedatectl set-ntp true.");
    }

    /** A soak takes all that a server has, so it should not be one that somebody depends on. */
    static CheckResult realUse(CheckContext context) {
        if (context.requirements().onlyWatches()) {
            return CheckResult.ok("Watching adds no load, so the server may be in use.");
        }
        CheckContext.Answer use = context.ask("real_use");
        List<String> signs = new ArrayList<>();
        if (use.whole("sessions") > 0) {
            signs.add(
                    Format.count(use.whole("sessions"), "other session") + " (such as " + use.text("a_session") + ")");
        }
        if (use.whole("tables") > 0) {
            signs.add(Format.count(use.whole("tables"), "other table") + " with rows (such as " + use.text("a_table")
                    + ")");
        }
        if (use.whole("standbys") > 0) {
            signs.add(Format.count(use.whole("standbys"), "replication connection"));
        }
        return signs.isEmpty()
                ? CheckResult.ok("Nobody else seems to use the server.")
                : CheckResult.warning(
                        "The server may be in real use: it has " + Format.list(signs) + ".",
                        "Soak a copy, or only watch this one with --workload none.");
    }

    static CheckResult pendingUndo(CheckContext context) {
        DataDir dataDir = new DataDir(context.config().dataDir());
        // Those of a pgsoak that is running are its schedule's.
        List<String> pending = dataDir.owner().isPresent()
                ? List.of()
                : UndoLog.pending(dataDir.undos(), context.config().target());
        return pending.isEmpty()
                ? CheckResult.ok("No earlier run has left a change behind.")
                : CheckResult.warning(
                        "An earlier run has left this in force: " + Format.list(pending) + ".",
                        "The run undoes it first, and does not begin if that fails. Its SQL is in " + dataDir.undos()
                                + ".");
    }
}
