package io.pgsoak.run.doctor;

import java.io.IOException;
import java.util.Optional;

/** Each connection takes pgsoak a file descriptor and a thread. */
final class Ulimit implements DoctorCheck {
    private static final String LIMITS = "proc/self/limits";

    /** What the JVM, HTTP and the store take of each, at the least and with room to spare. */
    private static final int MIN_OTHERS = 20;

    private static final int SPARE = 200;

    @Override
    public String name() {
        return "ulimit";
    }

    @Override
    public CheckResult examine(CheckContext context) throws IOException {
        Optional<String> files = context.host().value(LIMITS, "Max open files");
        Optional<String> threads = context.host().value(LIMITS, "Max processes");
        if (files.isEmpty() || threads.isEmpty()) {
            return CheckResult.unknown(
                    "This system has no /" + LIMITS + ".", "Compare ulimit -n and -u with the number of clients.");
        }
        int connections = context.config().scale().drivers() > 0
                ? context.demand().others()
                : context.demand().connections();
        int wanted = connections + SPARE;
        if (number(files.get()) < wanted) {
            String text = "pgsoak may open " + files.get() + " files, and needs about " + wanted + ".";
            String fix = "Raise the limit with ulimit -n " + 2 * wanted + ", or with LimitNOFILE in the unit.";
            return number(files.get()) < connections + MIN_OTHERS
                    ? CheckResult.blocker(text, fix)
                    : CheckResult.warning(text, fix);
        }
        // The private server's backends may count against the same limit. It does not bind root, so it never blocks.
        int tasks = context.config().target().url() == null ? wanted + connections : wanted;
        if (number(threads.get()) < tasks) {
            return CheckResult.warning(
                    "This user may have " + threads.get() + " processes and threads, and the run needs about " + tasks
                            + ".",
                    "Raise the limit with ulimit -u " + 2 * tasks + ", or with LimitNPROC in the unit.");
        }
        return CheckResult.ok(
                "The limits on open files (" + files.get() + ") and processes (" + threads.get() + ") are enough.");
    }

    private static long number(String limit) {
        return limit.equals("unlimited") ? Long.MAX_VALUE : Long.parseLong(limit);
    }
}
