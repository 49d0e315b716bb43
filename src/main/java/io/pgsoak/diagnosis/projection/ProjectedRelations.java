package io.pgsoak.diagnosis.projection;

import static java.util.Objects.requireNonNull;

import io.pgsoak.model.Metric;
import io.pgsoak.model.RelationNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The sizes of single relations in the model's courses. */
final class ProjectedRelations {
    /** A heap or an index, by its places in the model. */
    private record Place(int table, int relation) {}

    private final Observations seen;
    private final Courses courses;
    private final double horizon;

    ProjectedRelations(Observations seen, Courses courses, double horizon) {
        this.seen = seen;
        this.courses = courses;
        this.horizon = horizon;
    }

    /** The largest first. */
    List<Projection.Relation> all() {
        List<Projection.Relation> all = new ArrayList<>();
        Map<String, List<Place>> heaps = new LinkedHashMap<>();
        List<TableModel> tables = courses.model().tables();
        for (int table = 0; table < tables.size(); table++) {
            List<Space> relations = tables.get(table).relations();
            heaps.computeIfAbsent(RelationNames.ownerOf(tables.get(table).name()), unused -> new ArrayList<>())
                    .add(new Place(table, 0));
            for (int index = 1; index < relations.size(); index++) {
                all.add(relation(relations.get(index).name(), "index", List.of(new Place(table, index))));
            }
        }
        heaps.forEach((name, places) -> all.add(relation(name, "table", places)));
        all.sort(Comparator.comparingLong((Projection.Relation one) -> -one.bytes())
                .thenComparing(Projection.Relation::name));
        return all;
    }

    private Projection.Relation relation(String name, String kind, List<Place> places) {
        boolean written = places.stream()
                .anyMatch(place ->
                        courses.model().tables().get(place.table).writes().any());
        double now = bytes(courses.likely(), places, 0);
        List<Projection.Point> curve = IntStream.rangeClosed(0, Course.PARTS)
                .mapToObj(part -> {
                    double seconds = Course.partEnd(horizon, part);
                    Range bytes = courses.range(course -> bytes(course, places, part));
                    return Projection.Point.of(
                            courses.from() + seconds, courses.relationBytes(bytes, written, now, seconds));
                })
                .toList();
        Level measured = Level.of(seen.curve(Metric.RELATION_SIZE_BYTES.of(name, kind)));
        Projection.Point then = curve.get(Course.PARTS);
        return new Projection.Relation(
                name,
                kind,
                Math.round(now),
                then.bytes(),
                requireNonNull(then.lowBytes()),
                requireNonNull(then.highBytes()),
                Levelling.levelsOff(
                        second -> second <= courses.from() ? measured.at(second) : between(curve, second),
                        courses.from() + horizon),
                curve);
    }

    private double between(List<Projection.Point> curve, double second) {
        double parts = Math.min(Course.PARTS, (second - courses.from()) / horizon * Course.PARTS);
        int part = Math.min(Course.PARTS - 1, (int) parts);
        long earlier = curve.get(part).bytes();
        return (double) earlier + (double) (curve.get(part + 1).bytes() - earlier) * (parts - part);
    }

    private static double bytes(Course course, List<Place> places, int part) {
        return places.stream()
                .mapToDouble(place -> course.relationBytes[place.table][part][place.relation])
                .sum();
    }
}
