package io.pgsoak.detect.verdict;

import io.pgsoak.analysis.forecast.FreezeOutlook;
import io.pgsoak.detect.Scene;
import io.pgsoak.model.Event;
import io.pgsoak.model.IdKind;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The oldest transaction and multixact ids come back under their limits. The verdict does not wait for a freeze. */
final class FreezingCheck {
    private FreezingCheck() {}

    static Optional<Assessment> assess(Evidence run) {
        Problems problems = Problems.of(run, AlertName.WRAPAROUND_RISK);
        return problems.standing()
                .or(() -> Stream.of(IdKind.values())
                        .flatMap(ids -> overdue(run, ids).stream())
                        .findFirst())
                .or(() -> Optional.of(
                        run.has(Metric.SERVER_AGE_XIDS)
                                ? Assessment.ok(freezes(run) + problems.overcome())
                                : Assessment.unseen("The age of the oldest transaction id was not read.")));
    }

    /** A sentence on the freezes that the run saw, without its full stop. */
    static String seen(Evidence run) {
        List<Event> freezes = run.events(Event.Kind.FREEZE);
        List<String> tables = freezes.stream()
                .map(Event::subject)
                .filter(subject -> !subject.equals(Scene.SERVER))
                .distinct()
                .toList();
        return "The run saw " + (freezes.isEmpty() ? "no freeze" : Words.count(freezes.size(), "freeze"))
                + " to prevent wraparound" + (tables.isEmpty() ? "" : ", of " + Words.list(tables));
    }

    private static String freezes(Evidence run) {
        FreezeOutlook.Due next =
                new FreezeOutlook(run.course(), run.terms()).next().orElse(null);
        String seen = seen(run);
        if (next == null) {
            return seen + ".";
        }
        return seen + "; "
                + (next.seconds() < 1
                        ? "the next is due now"
                        : "at this pace the next is due in " + Words.seconds(next.seconds()))
                + (next.ids() == IdKind.MULTIXACT ? ", for multixacts" : "")
                + (next.table().isEmpty() ? "." : ", by the " + next.ids().setting() + " of " + next.table() + ".");
    }

    private static Optional<Assessment> overdue(Evidence run, IdKind ids) {
        double from = run.startOfLast(1 / 3.0);
        double limit = run.last(ids.maxAge());
        return run.course()
                .curve(ids.serverAge())
                .over(from, run.course().seconds())
                .filter(ages -> ages.min() > limit && ages.last() >= ages.max())
                .map(ages -> Assessment.tooShort(
                        "The oldest " + ids.label() + " id has an age of " + Words.number(ages.last()) + ", against "
                                + ids.setting() + " = " + Words.number(limit) + ", and no freeze has finished for "
                                + Words.seconds(run.course().seconds() - from) + ".",
                        run.elapsed().multipliedBy(2)));
    }
}
