package io.pgsoak.run.datadir;

import static java.util.Objects.requireNonNull;

import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Format;
import io.pgsoak.model.Run;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.Uptime;
import io.pgsoak.store.RunAge;
import io.pgsoak.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Deleting runs, with their reports. It needs no claim on the data directory, so it works beside a daemon. */
public record RunDeleter(Store store, DataDir dataDir) {

    /** Deletes the runs that certainly ended longer ago than some time, and returns their ids. Their rows go with the next {@link Expiry#tidy}. */
    public List<String> olderThan(Duration limit, Uptime now) {
        return ended(run -> store.age(run.id(), now)
                .filter(age -> age.atLeast().compareTo(limit) > 0)
                .isPresent());
    }

    /** The same for an operator, who goes by the calendar: a run's date stands in where its age is not exact. */
    public List<String> olderThan(Duration limit, Uptime now, Instant date) {
        return ended(run -> {
            Optional<RunAge> age = store.age(run.id(), now);
            return age.filter(known -> known.atLeast().compareTo(limit) > 0).isPresent()
                    || (age.filter(RunAge::exact).isEmpty()
                            && requireNonNull(run.ending()).at().isBefore(date.minus(limit)));
        });
    }

    /** The same for runs by name: all of them or, if one is unknown or going on, none. */
    public List<String> named(List<String> ids) {
        List<Run> runs = ids.stream()
                .map(id -> store.read(id, RunHistory::run).orElseThrow(() -> unknown(id, store.place())))
                .distinct()
                .toList();
        Optional<Run> unfinished =
                runs.stream().filter(run -> run.ending() == null).findFirst();
        if (unfinished.isEmpty()) {
            return delete(runs);
        }
        // Only the lock tells a run that goes on from one whose pgsoak was killed. Holding it keeps that one from
        // resuming.
        try (DataDir.Claim claim = claim(unfinished.get(), dataDir::claim);
                Store.Claim shared = claim(unfinished.get(), store::claim)) {
            return delete(runs);
        }
    }

    public static SoakException unknown(String id, String place) {
        return SoakException.badInput(
                "There is no run " + Format.quote(Secrets.mask(id)) + " in " + place + ".",
                "'pgsoak runs' lists them. Nothing was deleted.");
    }

    private static <T> T claim(Run run, Supplier<T> claim) {
        try {
            return claim.get();
        } catch (SoakException e) {
            throw SoakException.unable(
                    "Run " + run.id() + " has not ended. " + e.problem(), "Stop the run first. Nothing was deleted.");
        }
    }

    private List<String> ended(Predicate<Run> old) {
        return delete(store.runs(Integer.MAX_VALUE).stream()
                .filter(run -> run.ending() != null && old.test(run))
                .toList());
    }

    private List<String> delete(List<Run> runs) {
        for (Run run : runs) {
            // The files first: while the run is listed, deleting it can be tried again.
            new ReportFiles(dataDir).delete(run.id());
            store.delete(run.id());
        }
        return runs.stream().map(Run::id).toList();
    }
}
