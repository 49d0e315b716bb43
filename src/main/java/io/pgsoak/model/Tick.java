package io.pgsoak.model;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * One second of load. There is a tick for every second, even an empty one.
 *
 * @param at the start of the second
 * @param service service times of all types together
 */
public record Tick(
        Instant at,
        List<Operation> operations,
        Latency service,
        long dropped,
        Duration longestSilence,
        int clientsConnected)
        implements Input {
    /** The values of the {@code outcome} label. */
    public static final String COMMITTED = "committed";

    public static final String ROLLED_BACK = "rolled_back";

    public Tick {
        operations = List.copyOf(operations);
    }

    /**
     * One type of transaction in that second.
     *
     * @param rolledBack those that rolled back by design, which are no errors
     */
    public record Operation(
            String type, long committed, long rolledBack, long errors, long retries, Latency response) {}

    public long transactions() {
        return operations.stream()
                .mapToLong(operation -> operation.committed() + operation.rolledBack())
                .sum();
    }
}
