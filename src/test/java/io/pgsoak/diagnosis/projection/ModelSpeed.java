package io.pgsoak.diagnosis.projection;

import io.pgsoak.model.Format;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Times the three courses of 30 days, for tables that all differ and are all written. A stored run has series of 40, and one for
 * the others, so this is more than any run asks of the model.
 */
public final class ModelSpeed {
    private ModelSpeed() {}

    /** Takes numbers of tables. */
    public static void main(String[] arguments) {
        for (String count : arguments.length == 0 ? new String[] {"100", "10000"} : arguments) {
            SplittableRandom random = new SplittableRandom(1);
            List<TableModel> tables = IntStream.range(0, Integer.parseInt(count))
                    .mapToObj(i -> Models.random("t" + i, random))
                    .toList();
            // Without a delay, every table gets all its vacuums, which is most work for the model.
            for (String delay : List.of("2ms", "0")) {
                long start = System.nanoTime();
                Courses courses = Courses.of(
                        Models.server(2000, tables, "autovacuum_vacuum_cost_delay=" + delay), 600, 30 * Models.DAY);
                System.out.println(count + " tables, a delay of " + delay + ": "
                        + Format.millis((double) (System.nanoTime() - start) / 1e6) + ", for "
                        + Format.bytes(courses.bytes(30 * Models.DAY).likely()));
            }
        }
    }
}
