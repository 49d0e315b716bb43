package io.pgsoak.diagnosis.projection;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.diagnosis.projection.Projection.Failure;
import io.pgsoak.diagnosis.projection.Range.Bound;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.ServerSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries a run's load on. */
public final class Projector {
    /** No projection rests on less load than this. */
    public static final double MIN_SECONDS = 15;

    private static final int MEASURED_POINTS = 24;
    private static final Set<AlertName.Topic> MODELLED =
            EnumSet.of(AlertName.Topic.BLOAT, AlertName.Topic.FREEZING, AlertName.Topic.DISK, AlertName.Topic.COUNTERS);

    /**
     * What the server had in the run. A size is NaN where it is not known.
     *
     * @param diskCapacity as it was set, apart from any free space that was measured
     * @param agedSeconds the age that its data was given before the run; 0 if none
     */
    public record Host(double diskCapacity, double memoryBytes, double agedSeconds) {}

    final Observations seen;
    final List<Alert> problems;
    final ServerFit fit;
    private final Host host;

    /** Takes the problems that stood when the observations ended. */
    public Projector(Observations seen, Host host, List<Alert> problems) {
        this(seen, host, problems, new ServerFit(seen));
    }

    Projector(Observations seen, Host host, List<Alert> problems, ServerFit fit) {
        this.seen = seen;
        this.host = host;
        this.problems = problems;
        this.fit = fit;
    }

    /** Whether there is enough to go by. */
    public static boolean hasBasis(Observations seen) {
        return seen.seconds() >= MIN_SECONDS && !seen.databaseSize().isEmpty();
    }

    /** The server's, as they were at the end of the run. */
    public ServerSettings settings() {
        return fit.model.settings();
    }

    /** Takes the seconds of load since the run began. */
    public Projection project(double seconds, WhatIf whatIf) {
        return project(seconds, whatIf, whatIf.applyTo(fit.model, fit.rate(Metric.THROUGHPUT_TPS.of())));
    }

    Projection project(double seconds, WhatIf whatIf, ServerModel model) {
        double from = seen.seconds();
        double horizon = Math.max(0, seconds - from);
        Courses courses = Courses.of(model, from, horizon);
        double maxWal = model.settings().number("max_wal_size", Double.NaN);
        DiskRoom disk = new DiskRoom(
                seen.trend,
                new DiskRoom.Capacity(
                        requireNonNullElse(whatIf.diskBytes, host.diskCapacity), whatIf.diskBytes != null),
                from - fit.from,
                model.rate(),
                Double.isNaN(maxWal)
                        ? maxWal
                        : VacuumSettings.of(model.settings()).get(VacuumSetting.MAX_WAL_SIZE));
        double memory = requireNonNullElse(whatIf.memoryBytes, host.memoryBytes);
        ProjectedFailures finder = new ProjectedFailures(seen, fit, courses, horizon);
        List<Failure> failures = withProblems(finder.find(disk, memory), seconds, whatIf, model);
        Projection.Load load = load(courses);
        Range bytes = courses.bytes(horizon);
        Level measured = Level.of(seen.databaseSize());
        return new Projection(
                Math.round(seconds),
                Math.round(from),
                model.rate(),
                List.copyOf(whatIf.changes),
                Math.round(measured.at(from)),
                Math.round(bytes.likely()),
                Math.round(bytes.low()),
                Math.round(bytes.high()),
                Levelling.levelsOff(
                        second -> second <= from
                                ? measured.at(second)
                                : courses.likely().bytesAt(second - from),
                        seconds),
                headline(failures, load, seconds) + (failures.isEmpty() ? reservations(finder, load) : ""),
                failures.isEmpty() ? null : failures.get(0),
                failures,
                load,
                disk.isKnown() ? disk(disk, courses, horizon) : null,
                memory(courses, memory),
                courses.likely().freezes.list(from),
                new ProjectedRelations(seen, courses, horizon).all(),
                curve(measured, courses),
                Basis.of(seen, fit, courses, disk, memory, host.agedSeconds));
    }

    /**
     * What has given way in the run has given way by then, whatever the model says. A change is believed to cure it only if the
     * model finds fault with the run as it was, or if it is a lighter load, of which the run says nothing.
     */
    private List<Failure> withProblems(List<Failure> projected, double seconds, WhatIf whatIf, ServerModel model) {
        List<Alert> roots =
                problems.stream().filter(alert -> alert.root() == null).toList();
        boolean explained = !whatIf.isEmpty()
                && roots.stream()
                        .anyMatch(alert -> MODELLED.contains(alert.name().topic()))
                && new Projector(seen, host, List.of(), fit)
                                .project(seconds, new WhatIf())
                                .firstFailure()
                        != null;
        List<Failure> all = new ArrayList<>(projected);
        for (Alert alert : roots) {
            boolean modelled = MODELLED.contains(alert.name().topic());
            if (modelled ? explained : model.rate() < 1) {
                continue;
            }
            long at = Math.round(seen.trend.secondAt(alert.beganAt()));
            Failure same = all.stream()
                    .filter(failure -> failure.what().equals(alert.name().label())
                            && failure.subject().equals(alert.subject()))
                    .findFirst()
                    .orElse(null);
            all.remove(same);
            String text = alert.headline() + ", since " + Format.seconds((double) at) + " after the run's start.";
            all.add(new Failure(alert.name().label(), alert.subject(), at, at, at, text));
        }
        all.sort(Comparator.comparingLong(Failure::seconds));
        return all;
    }

    private static String headline(List<Failure> failures, Projection.@Nullable Load load, double seconds) {
        String first = failures.isEmpty()
                ? "Nothing gives way within " + Format.seconds(seconds) + "."
                : failures.get(0).text();
        if (load == null || first.startsWith("Autovacuum needs")) {
            return first;
        }
        String now = Format.percent(load.now());
        String then = Format.percent(load.then());
        return first + " Autovacuum needs " + now + " of its budget today"
                + (now.equals(then) ? ", and as much " : ", and " + then + " ") + ProjectedFailures.when(seconds) + ".";
    }

    private static String reservations(ProjectedFailures finder, Projection.@Nullable Load load) {
        boolean restless = load != null && Math.max(load.now(), load.then()) >= 1;
        return (restless ? " It then has no rest, but its passes are so short that little piles up." : "")
                + finder.warning().map(warning -> " " + warning).orElse("");
    }

    private static Projection.@Nullable Load load(Courses courses) {
        if (courses.model().tables().isEmpty()) {
            return null;
        }
        VacuumLoad[] loads = courses.likely().loads;
        VacuumLoad last = loads[loads.length - 1];
        Range then = courses.range(course -> course.loads[course.loads.length - 1].share());
        double budget = VacuumSettings.of(courses.model().settings()).budget();
        return new Projection.Load(
                loads[0].share(),
                then.likely(),
                then.low(),
                then.high(),
                last.subject().isEmpty() ? null : last.subject(),
                loads[0].sharedCost(),
                Double.isInfinite(budget) ? null : budget);
    }

    private static Projection.Disk disk(DiskRoom disk, Courses courses, double horizon) {
        Range bytes = courses.bytes(horizon);
        ToLongFunction<Bound> free = bound ->
                Math.round(Math.max(0, disk.free(horizon, bytes.at(bound) - courses.likely().bytes[0], bound)));
        return new Projection.Disk(
                Math.round(Math.max(0, disk.free(0, 0, Bound.LIKELY))),
                free.applyAsLong(Bound.LIKELY),
                free.applyAsLong(Bound.HIGH),
                free.applyAsLong(Bound.LOW));
    }

    private static Projection.Memory memory(Courses courses, double memory) {
        double[] working = courses.likely().workingSet;
        double outgrown = courses.likely().reaches(working, memory);
        return new Projection.Memory(
                Double.isNaN(memory) ? null : Math.round(memory),
                Math.round(working[0]),
                Math.round(working[working.length - 1]),
                Double.isInfinite(outgrown) ? null : Math.round(courses.from() + outgrown));
    }

    private static List<Projection.Point> curve(Level measured, Courses courses) {
        Stream<Projection.Point> past = IntStream.rangeClosed(0, MEASURED_POINTS)
                .mapToDouble(i -> courses.from() * i / MEASURED_POINTS)
                .mapToObj(second ->
                        new Projection.Point(Math.round(second), Math.round(measured.at(second)), null, null));
        return Stream.concat(
                        past,
                        Arrays.stream(courses.likely().times)
                                .mapToObj(time -> Projection.Point.of(courses.from() + time, courses.bytes(time))))
                .toList();
    }
}
