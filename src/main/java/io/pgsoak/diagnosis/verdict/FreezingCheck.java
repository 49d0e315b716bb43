package io.pgsoak.diagnosis.verdict;

import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.stats.WraparoundForecaster;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.IdKind;
import io.pgsoak.model.Metric;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The oldest transaction and multixact ids come back under their limits. The verdict does not wait for a freeze. */
final class FreezingCheck {
    private FreezingCheck() {}

    static Optional<Assessment> assess(Evidence run) {
        CheckAlerts problems = CheckAlerts.of(run, AlertName.WRAPAROUND_RISK);
        return problems.standing()
                .or(() -> Stream.of(IdKind.values())
                        .flatMap(ids -> overdue(run, ids).stream())
                        .findFirst())
                .or(() -> Optional.of(
                        run.has(Metric.SERVER_AGE_XIDS)
                                ? Assessment.ok(freezes(run) + problems.overcome())
                                : Assessment.unseen("The age of the oldest transaction id was not read.")));
    }

    /** Sequences, TOAST ids and multixact members last for at least a month. */
    static Optional<Assessment> counters(Evidence run) {
        CheckAlerts problems = CheckAlerts.of(run, AlertName.COUNTER_RUNNING_OUT);
        return problems.standing()
                .or(() -> Optional.of(Assessment.ok("No counter that was read runs out within 30 days."
                                + problems.notice().map(text -> " " + text).orElse("")
                                + problems.overcome()))
                        .filter(unused -> run.has(Metric.VALUES_LEFT)));
    }

    /** A sentence on the freezes that the run saw, without its full stop. */
    private static String seen(Evidence run) {
        List<Event> freezes = run.events(Event.Kind.FREEZE);
        List<String> tables = freezes.stream()
                .map(Event::subject)
                .filter(subject -> !subject.equals(DetectorContext.SERVER))
                .distinct()
                .toList();
        return "The run saw " + (freezes.isEmpty() ? "no freeze" : Format.count(freezes.size(), "freeze"))
                + " to prevent wraparound" + (tables.isEmpty() ? "" : ", of " + Format.list(tables));
    }

    private static String freezes(Evidence run) {
        WraparoundForecaster.Due next = new WraparoundForecaster(run.trend(), run.verdictSettings())
                .next()
                .orElse(null);
        String seen = seen(run);
        if (next == null) {
            return seen + ".";
        }
        return seen + "; "
                + (next.seconds() < 1
                        ? "the next is due now"
                        : "at this pace the next is due in " + Format.roughly(next.seconds()))
                + (next.ids() == IdKind.MULTIXACT ? ", for multixacts" : "")
                + (next.table().isEmpty() ? "." : ", by the " + next.ids().setting() + " of " + next.table() + ".");
    }

    private static Optional<Assessment> overdue(Evidence run, IdKind ids) {
        double from = run.startOfLast(1 / 3.0);
        double limit = run.last(ids.maxAge());
        return run.trend()
                .curve(ids.serverAge())
                .over(from, run.trend().seconds())
                .filter(ages -> ages.min() > limit && ages.last() >= ages.max())
                .map(ages -> Assessment.tooShort(
                        "The oldest " + ids.label() + " id has an age of " + Format.number(ages.last()) + ", against "
                                + ids.setting() + " = " + Format.number(limit) + ", and no freeze has finished for "
                                + Format.seconds(run.trend().seconds() - from) + ".",
                        run.elapsed().multipliedBy(2)));
    }
}
