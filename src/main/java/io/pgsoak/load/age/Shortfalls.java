package io.pgsoak.load.age;

import io.pgsoak.model.Aged;
import io.pgsoak.model.Format;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.SqlStates;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** Gathers where the aged data is not what a real run would have left. */
final class Shortfalls {
    private static final int MAX_LISTED = 100;

    private final List<Aged.Shortfall> all = new ArrayList<>();

    void add(TableRef table, String text) {
        all.add(new Aged.Shortfall(table.label(), text, null));
    }

    void addForAll(String text, @Nullable String serverError) {
        all.add(0, new Aged.Shortfall(null, text, serverError));
    }

    /** Does work on a table, and returns false if that refuses it. Trouble of the server itself is thrown. */
    boolean attempt(TableRef table, String otherwise, Runnable work) {
        try {
            work.run();
            return true;
        } catch (JdbiException e) {
            if (SqlStates.isServerTrouble(e)) {
                throw e;
            }
            boolean overflows = SqlStates.of(e).equals(SqlStates.OUT_OF_RANGE);
            all.add(new Aged.Shortfall(
                    table.label(), overflows ? "A key of it runs out before that age." : otherwise, Failures.quote(e)));
            return false;
        }
    }

    List<Aged.Shortfall> list() {
        List<Aged.Shortfall> listed = new ArrayList<>(all.subList(0, Math.min(all.size(), MAX_LISTED)));
        if (all.size() > MAX_LISTED) {
            listed.add(
                    new Aged.Shortfall(null, "There are " + Format.number(all.size() - MAX_LISTED) + " more.", null));
        }
        return listed;
    }
}
