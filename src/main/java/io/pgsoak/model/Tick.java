package io.pgsoak.model;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One second of load. There is a tick for every second, even an empty one. */
public sealed interface Tick extends EngineInput {
    /** The values of the {@code outcome} label. */
    String COMMITTED = "committed";

    String ROLLED_BACK = "rolled_back";

    /** The start of the second. */
    @Override
    Instant at();

    /** How many finished. It is whole, but for a recording that gives rates. */
    double transactions();

    /** Its length. */
    default int seconds() {
        return 1;
    }

    /**
     * A second of pgsoak's own load.
     *
     * @param service service times of all types together
     * @param lastError why a transaction last failed, however long ago; empty if none has
     * @param upkeep null for a workload that has none
     * @param rowsWritten by type of transaction; empty for a workload that does not count them
     */
    record Driven(
            Instant at,
            List<Operation> operations,
            Latency service,
            long dropped,
            Duration longestSilence,
            Clients clients,
            String lastError,
            @Nullable Upkeep upkeep,
            Map<String, Long> rowsWritten)
            implements Tick {
        public Driven {
            operations = List.copyOf(operations);
            rowsWritten = Map.copyOf(rowsWritten);
        }

        public Driven(
                Instant at,
                List<Operation> operations,
                Latency service,
                long dropped,
                Duration longestSilence,
                Clients clients,
                String lastError,
                @Nullable Upkeep upkeep) {
            this(at, operations, service, dropped, longestSilence, clients, lastError, upkeep, Map.of());
        }

        @Override
        public double transactions() {
            long finished = 0;
            for (Operation operation : operations) {
                finished += operation.committed() + operation.rolledBack();
            }
            return (double) finished;
        }
    }

    /** A second of load from elsewhere, of which the server's counts are all that is known. */
    record Watched(Instant at, long committed, long rolledBack) implements Tick {
        /** The value of the {@code type} label. */
        public static final String TYPE = "external";

        @Override
        public double transactions() {
            return (double) (committed + rolledBack);
        }
    }

    /** An interval in another tool's output, which may be longer than a second. */
    record Counted(Instant at, int seconds, double transactions, Service service) implements Tick {
        /** The value of the {@code type} label. */
        public static final String TYPE = "workload";

        public Counted {
            checkArgument(seconds > 0 && transactions >= 0 && Double.isFinite(transactions), "not an interval");
        }

        public Counted(Instant at, int seconds, double transactions) {
            this(at, seconds, transactions, Service.UNKNOWN);
        }
    }

    /**
     * What such an interval says besides its count. What the tool does not report is null.
     *
     * @param latencySeconds the mean time from when a transaction was due, so with its lag
     * @param lagSeconds the mean time from when it was due until it was sent
     * @param types null unless the tool tells several types of transaction apart
     */
    record Service(
            @Nullable Double latencySeconds,
            @Nullable Double lagSeconds,
            @Nullable Double failed,
            @Nullable List<TypeSums> types) {
        static final Service UNKNOWN = new Service(null, null, null, null);
    }

    /**
     * One type of transaction in such an interval.
     *
     * @param latencySeconds the sum over those that were done
     */
    record TypeSums(String type, double done, double latencySeconds, double failed) {}

    /**
     * The clients' connections in that second.
     *
     * @param cutOff the most that at one time had lost their connection, or could get none
     * @param unknownOutcomes transactions that were sent but never answered, and so may or may not have committed
     */
    record Clients(int connected, int cutOff, long unknownOutcomes) {
        /** Whether none can work, though they want to. */
        public boolean isShutOut() {
            return connected == 0 && cutOff > 0;
        }
    }

    /**
     * One type of transaction in that second.
     *
     * @param rolledBack those that rolled back by design, which are no errors
     */
    record Operation(String type, long committed, long rolledBack, long errors, long retries, Latency response) {}

    /**
     * The work that holds the data level. It is load too, but no part of the mix.
     *
     * @param rows how many it deleted from each table
     */
    record Upkeep(Operation transactions, Map<String, Long> rows) {}
}
