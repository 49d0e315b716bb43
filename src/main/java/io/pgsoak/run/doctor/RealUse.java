package io.pgsoak.run.doctor;

import io.pgsoak.model.Format;
import java.util.ArrayList;
import java.util.List;

/** A soak takes all that a server has, so it should not be one that somebody depends on. */
final class RealUse implements DoctorCheck {
    @Override
    public String name() {
        return "real_use";
    }

    @Override
    public CheckResult examine(CheckContext context) {
        if (context.demand().onlyWatches()) {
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
}
