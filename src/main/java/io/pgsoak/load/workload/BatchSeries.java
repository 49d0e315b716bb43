package io.pgsoak.load.workload;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Numbers one writer's batches, so that a missing one shows in the data alone. An id has a tag of 12 bits, the series
 * in 32 and the number in 20. A series ends wherever a gap could be innocent: with a batch that was not acknowledged,
 * and with its connection. Old batches must be deleted in their order.
 */
public final class BatchSeries {
    private static final long TAG = 0x5A7;
    private static final int NUMBER_BITS = 20;
    private static final long MAX_NUMBER = (1 << NUMBER_BITS) - 1;

    private static final int MAX_NOTED = 10_000;

    private long id;
    private boolean goesOn;

    /** The id of the batch that is about to be sent. */
    public long next() {
        // Not from the run's seed: a second run with the same one would take up the first's series.
        id = goesOn && (id & MAX_NUMBER) < MAX_NUMBER
                ? id + 1
                : (TAG << Integer.SIZE
                                | Integer.toUnsignedLong(
                                        ThreadLocalRandom.current().nextInt()))
                        << NUMBER_BITS;
        goesOn = false;
        return id;
    }

    public void acknowledge() {
        goesOn = true;
    }

    public void end() {
        goesOn = false;
    }

    /**
     * The conditions that no batch is missing. An id without the tag, or alone in its series, may be just a random number.
     *
     * @param ids a query with one row for each batch, and its id in the column {@code id}
     */
    public static List<Workload.Condition> conditions(int firstName, String schema, String ids) {
        String label = DatasetMetadata.table(schema);
        String series = "SELECT id >> " + NUMBER_BITS + " AS series, min(id & " + MAX_NUMBER + ") AS first, max(id & "
                + MAX_NUMBER + ") AS last, count(*) AS found FROM (" + ids + ") batches WHERE id >> "
                + (Integer.SIZE + NUMBER_BITS) + " = " + TAG + " GROUP BY 1";
        String last = "(series << " + NUMBER_BITS + ") + last";
        return List.of(
                new Workload.Condition(
                        Integer.toString(firstName),
                        "No batch is missing between two that a client wrote.",
                        "SELECT * FROM (" + series + ") series WHERE found > 1 AND found != last - first + 1",
                        false),
                new Workload.Condition(
                        Integer.toString(firstName + 1),
                        "The first batch that each client wrote is there.",
                        "SELECT * FROM (" + series + ") series WHERE found > 1 AND first != 0",
                        true),
                new Workload.Condition(
                        Integer.toString(firstName + 2),
                        "The last batch that each client had written at the end of the last run is there.",
                        // Data of an earlier release has no such column. Deletes take a series from its beginning.
                        "SELECT id::bigint AS missing FROM " + label
                                + " label CROSS JOIN jsonb_array_elements_text(nullif(to_jsonb(label) -> 'last_batches', 'null')) id LEFT JOIN ("
                                + series + ") series ON series = id::bigint >> " + NUMBER_BITS + " WHERE coalesce("
                                + last + " < id::bigint, NOT purged)",
                        false,
                        "UPDATE " + label + " SET last_batches = ARRAY(SELECT " + last + " FROM (" + series
                                + ") series ORDER BY found DESC LIMIT " + MAX_NOTED + ")"));
    }
}
