package io.pgsoak.diagnosis.vacuum;

import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.model.Cause;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Autovacuum is switched off, for the server or for the table. */
final class AutovacuumDisabled {
    /** PostgreSQL takes any beginning of false or no, in either case. */
    private static final Pattern OFF = Pattern.compile("(?i)off?|0|no?|f|fa|fal|fals|false");

    private AutovacuumDisabled() {}

    static Optional<Explanation> explain(VacuumBacklog backlog) {
        if (backlog.sign() == VacuumBacklog.Sign.SLOW) {
            return Optional.empty();
        }
        for (String setting : List.of("autovacuum", "track_counts")) {
            if (backlog.settings().text(setting).equals("off")) {
                return Optional.of(new Explanation(
                        Cause.AUTOVACUUM_DISABLED,
                        Explanation.Blame.SERVER,
                        "The server has " + setting + " = off.",
                        "Run ALTER SYSTEM SET " + setting + " = on; SELECT pg_reload_conf();"));
            }
        }
        String name = backlog.optionName("autovacuum_enabled");
        String option = backlog.option("autovacuum_enabled");
        return OFF.matcher(option).matches()
                ? Optional.of(new Explanation(
                        Cause.AUTOVACUUM_DISABLED,
                        Explanation.Blame.TABLE,
                        "The table has " + name + " = " + option + ".",
                        "Run " + backlog.alterTable() + " RESET (" + name + ");"))
                : Optional.empty();
    }
}
