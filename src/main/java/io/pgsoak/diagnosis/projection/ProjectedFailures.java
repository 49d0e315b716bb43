package io.pgsoak.diagnosis.projection;

import com.google.common.base.Ascii;
import io.pgsoak.diagnosis.projection.Projection.Failure;
import io.pgsoak.diagnosis.projection.Range.Bound;
import io.pgsoak.diagnosis.stats.Growth;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.FactChange;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.XminHolders;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds in the model's courses what gives way, and when. */
final class ProjectedFailures {
    static final String SERVER = "server";

    /** Passes that are all over in less than this leave no backlog to speak of, even if they follow each other without a rest. */
    private static final double MIN_ROUND_SECONDS = 10;
    /** Room that vacuum cannot give back counts once it has doubled its relation, and is at least this. */
    private static final double MIN_BLOAT_BYTES = 16 << 20;

    private static final double DAY = 86_400;

    private final Observations seen;
    private final ServerFit fit;
    private final Courses courses;
    private final double horizon;
    private final List<Failure> found = new ArrayList<>();
    private @Nullable String warning;
    private double warningAt = Double.POSITIVE_INFINITY;

    /** Takes for how long the courses go. */
    ProjectedFailures(Observations seen, ServerFit fit, Courses courses, double horizon) {
        this.seen = seen;
        this.fit = fit;
        this.courses = courses;
        this.horizon = horizon;
    }

    /** Takes the server's memory, which is NaN if it is not known. */
    List<Failure> find(DiskRoom disk, double memoryBytes) {
        capacity();
        IntStream.range(0, courses.model().tables().size()).forEach(this::table);
        add(
                AlertName.WRAPAROUND_RISK,
                SERVER,
                courses.range(course -> course.stoppedAt),
                when -> "The server runs out of ids, and stops taking writes " + when);
        if (disk.isKnown()) {
            Range full =
                    new Range(untilFull(disk, Bound.HIGH), untilFull(disk, Bound.LIKELY), untilFull(disk, Bound.LOW));
            add(AlertName.DISK_FILLING, SERVER, full, when -> "The disk is full " + when);
        }
        seen.trend.latest(Metric.VALUES_LEFT).forEach(this::counter);
        // One that is too large already is the state that the run has measured.
        if (courses.likely().workingSet[0] < memoryBytes) {
            Range outgrown = courses.range(course -> course.reaches(course.workingSet, memoryBytes));
            double wholly = courses.high().reaches(courses.high().bytes, memoryBytes);
            add(
                    Cause.CACHE_OUTGROWN,
                    SERVER,
                    new Range(wholly, outgrown.likely(), outgrown.high()),
                    when -> "The working set outgrows the " + Format.bytes(memoryBytes) + " of memory " + when);
        }
        return found;
    }

    /** A sentence on the first thing that gives way only at the bad end of the range. */
    Optional<String> warning() {
        return Optional.ofNullable(warning);
    }

    /** Such as {@code on day 19}, for seconds since the run began. */
    static String when(double seconds) {
        return seconds < 2 * DAY
                ? "after " + Format.seconds(seconds)
                : "on day " + Format.number(Math.ceil(seconds / DAY));
    }

    private void capacity() {
        Range at = courses.range(ProjectedFailures::overloadedAt);
        Course likely = courses.likely();
        if (at.likely() > horizon) {
            warn(at, when -> "Autovacuum needs all of its budget " + when);
            return;
        }
        long point =
                Arrays.stream(likely.times).filter(time -> time < at.likely()).count();
        String subject = likely.loads[(int) Math.min(likely.times.length - 1, point)].subject();
        String now = "Autovacuum needs " + Format.percent(likely.loads[0].share()) + " of its budget today";
        add(
                AlertName.VACUUM_BEHIND,
                subject,
                at,
                when -> now + (at.likely() == 0 ? "" : ", and all of it " + when) + ", for " + subject);
    }

    private void warn(Range at, Function<String, String> sentence) {
        if (at.low() <= horizon && at.low() < warningAt) {
            String text = sentence.apply(at.low() < 1 ? "already" : when(courses.from() + at.low()));
            warningAt = at.low();
            warning = "At the bad end of the range, " + Ascii.toLowerCase(text.charAt(0)) + text.substring(1) + ".";
        }
    }

    /** When the load first needs all of autovacuum, and that does harm; infinite if it never does. */
    static double overloadedAt(Course course) {
        boolean harms = Arrays.stream(course.behindAt).anyMatch(Double::isFinite)
                || Stream.of(course.loads)
                        .anyMatch(load -> load.share() >= 1 && load.roundSeconds() >= MIN_ROUND_SECONDS);
        return harms
                ? course.reaches(
                        Stream.of(course.loads).mapToDouble(VacuumLoad::share).toArray(), 1)
                : Double.POSITIVE_INFINITY;
    }

    private void table(int index) {
        SimulatedTable table = courses.likely().tables.get(index);
        String name = table.model.name();
        TableModel.Obstacle obstacle = table.model.vacuuming().obstacle();
        String why = switch (obstacle) {
            case HORIZON -> "the horizon is held" + holder();
            case LOCK -> "a lock keeps vacuum away";
            case STATISTICS_RESETS -> "resets of the statistics keep vacuum from falling due";
            case NONE -> table.settings.isEnabled() ? "vacuum comes too seldom or takes too long" : "autovacuum is off";
        };
        add(
                obstacle == TableModel.Obstacle.HORIZON ? AlertName.HORIZON_HELD : AlertName.VACUUM_BEHIND,
                name,
                courses.range(course -> course.behindAt[index]),
                when -> "Dead rows pile up in " + name + " " + when + ", since " + why);
        for (Space relation : table.model.relations()) {
            Range pace = relation.drift().bytes();
            double bytes = Math.max(MIN_BLOAT_BYTES, relation.bytes())
                    / courses.model().rate();
            if (!relation.drift().isLive()) {
                add(
                        AlertName.BLOAT_GROWING,
                        relation.name(),
                        new Range(bytes / pace.high(), bytes / pace.likely(), bytes / pace.low()),
                        when -> relation.name() + " doubles " + when + ", with room that vacuum does not give back");
            }
        }
    }

    private String holder() {
        return Stream.of(XminHolders.Scope.values())
                .flatMap(scope -> fit.obstacles.holder(scope).stream())
                .map(FactChange::value)
                .map(who -> " by " + who)
                .findFirst()
                .orElse("");
    }

    /** Freezing gives the members of multixacts back, so those are not used up for good. */
    private void counter(SeriesKey left) {
        Growth fall = Level.of(seen.curve(left)).growth(fit.from, seen.seconds());
        if (!left.labels().get(1).equals(Cause.MULTIXACT_MEMBERS.label()) && fall.fastest() < 0) {
            double values = -seen.curve(left).last() / courses.model().rate();
            add(
                    AlertName.COUNTER_RUNNING_OUT,
                    left.subject(),
                    new Range(values / fall.slowest(), values / fall.pace(), values / fall.fastest()),
                    when -> "The "
                            + (left.labels().get(1).equals(Cause.SEQUENCE.label()) ? "sequence" : "range of TOAST ids")
                            + " of " + left.subject() + " runs out " + when);
        }
    }

    private double untilFull(DiskRoom disk, Bound bound) {
        double now = courses.likely().bytes[0];
        return disk.untilFull(seconds -> courses.bytes(seconds).at(bound) - now, bound, horizon);
    }

    /** Takes the times from now, and a sentence without its stop, given the words for the time. */
    private void add(Labelled what, String subject, Range at, Function<String, String> sentence) {
        // The bad end of the others is no more than what cannot be ruled out.
        if (!(at.likely() <= horizon) && what != Cause.CACHE_OUTGROWN && what != AlertName.BLOAT_GROWING) {
            warn(at, sentence);
        }
        if (!(at.likely() <= horizon)
                || found.stream()
                        .anyMatch(other -> other.what().equals(what.label())
                                && other.subject().equals(subject)
                                && other.seconds() <= courses.from() + at.likely() + 1)) {
            return;
        }
        double from = courses.from();
        boolean surely = at.high() <= horizon;
        String range = Format.seconds(from + at.low())
                + (surely ? " to " + Format.seconds(from + at.high()) : " at the earliest");
        found.add(new Failure(
                what.label(),
                subject,
                Math.round(from + at.likely()),
                Math.round(from + at.low()),
                surely ? Long.valueOf(Math.round(from + at.high())) : null,
                sentence.apply(at.likely() < 1 ? "already" : when(from + at.likely()) + " (" + range + ")") + "."));
    }
}
