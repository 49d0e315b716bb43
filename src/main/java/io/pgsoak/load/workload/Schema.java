package io.pgsoak.load.workload;

import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A workload's objects in the database, and how they are filled.
 *
 * @param type the workload's, which is stored with the data
 * @param size how much data there is, such as {@code 2 warehouses}. It is stored, and data of another size is not used
 * @param tables their names, with the statements that create them
 * @param indexes likewise, the largest first. They are created once the rows are there
 * @param routines likewise, the functions and procedures
 * @param reset what puts the data back as it was loaded, in one transaction before each new run
 */
public record Schema(
        String type,
        String size,
        Map<String, String> tables,
        Rows rows,
        Map<String, String> indexes,
        Map<String, String> routines,
        @Nullable SetUp setUp,
        Workload.@Nullable Work reset,
        Distribution distribution) {

    /** If so, the workload uses tables that are there already, and those of the whole database are watched. */
    public boolean isEmpty() {
        return tables.isEmpty() && setUp == null;
    }

    /**
     * The rows that are loaded.
     *
     * @param steps those for a seed. They may run in any order, side by side
     * @param workers how many connections run them, if the user has said so
     */
    public record Rows(LongFunction<List<Workload.Step>> steps, OptionalInt workers, Footprint footprint) {
        /** The tables begin empty. */
        public static final Rows NONE = new Rows(seed -> List.of(), OptionalInt.empty(), Footprint.UNKNOWN);
    }
}
