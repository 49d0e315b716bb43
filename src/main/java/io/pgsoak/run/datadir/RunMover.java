package io.pgsoak.run.datadir;

import com.google.common.collect.Lists;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Format;
import io.pgsoak.model.Run;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.Summarizer;
import io.pgsoak.store.Expiry;
import io.pgsoak.store.Store;
import java.util.List;

/** Moving runs from one store to another. Cut short, it can be done again, and loses nothing. */
public record RunMover(Store from, Store to) {
    /** The ids of the runs with those names, or of all runs, oldest first. */
    public static List<String> choose(Store store, List<String> names) {
        return names.isEmpty()
                ? Lists.reverse(store.runs(Integer.MAX_VALUE)).stream()
                        .map(Run::id)
                        .toList()
                : names.stream()
                        .map(name -> store.read(name, history -> history.run().id())
                                .orElseThrow(() -> SoakException.badInput(
                                        "There is no run " + Format.quote(Secrets.mask(name)) + " in " + store.place()
                                                + ".",
                                        "'pgsoak runs' lists them. Nothing was moved.")))
                        .distinct()
                        .toList();
    }

    /** Takes whether the runs also stay where they are. */
    public void execute(List<String> ids, boolean keep) {
        for (String id : ids) {
            if (to.read(id, RunHistory::run).isEmpty()) {
                to.copy(id, from);
            }
            if (!to.read(id, RunMover::summaryText).equals(from.read(id, RunMover::summaryText))) {
                throw SoakException.unable(
                        "The run " + id + " in " + to.place() + " is not the same as that in " + from.place() + ".",
                        "Both were left as they are. Delete one, or name the other runs.");
            }
            if (!keep) {
                from.delete(id);
            }
        }
        try (Expiry expiry = from.expiry(() -> {})) {
            expiry.tidy();
        }
    }

    private static List<Object> summaryText(RunHistory history) {
        return List.of(history.run(), history.end(), Summarizer.summarize(history));
    }
}
