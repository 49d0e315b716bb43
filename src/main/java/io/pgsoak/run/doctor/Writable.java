package io.pgsoak.run.doctor;

/** A standby, or a server that is read-only by default, takes no load. */
final class Writable implements DoctorCheck {
    @Override
    public String name() {
        return "writable";
    }

    @Override
    public CheckResult examine(CheckContext context) {
        if (!context.isReadOnly()) {
            return CheckResult.ok("The target accepts writes.");
        }
        if (context.demand().onlyWatches()) {
            return CheckResult.ok("The target is read-only, and watching writes nothing.");
        }
        return CheckResult.blocker(
                context.place() + " is a standby or is read-only.",
                context.ask("settings").is("standby")
                        ? "Point the URL at a primary that accepts writes."
                        : "Turn default_transaction_read_only off for this role, or point the URL at a primary that accepts writes.");
    }
}
