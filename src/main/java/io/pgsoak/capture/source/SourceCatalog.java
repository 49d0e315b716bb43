package io.pgsoak.capture.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The source's tables, and the texts of its routines and views. */
public record SourceCatalog(List<SourceTable> tables, List<Routine> routines) {
    static final int MAX_TABLES = 50_000;
    /** OIDs below this are the server's own. */
    static final long FIRST_OID = 16_384;

    /** A function, a procedure or a view. */
    public record Routine(String name, boolean isView, String body) {}

    static SourceCatalog read(SourceDatabase source) {
        return new SourceCatalog(
                inTurns(source, "tables", SourceTable.class, SourceTable::oid),
                source.read("routines", Routine.class, Map.of()));
    }

    /** Reads a file whose rows come after an OID, until there are no more. */
    static <T> List<T> inTurns(SourceDatabase source, String file, Class<T> row, ToLongFunction<T> oid) {
        List<T> all = new ArrayList<>();
        for (long after = FIRST_OID - 1; ; after = oid.applyAsLong(all.get(all.size() - 1))) {
            if (!all.addAll(source.read(file, row, Map.of("after", after)))) {
                return all;
            }
        }
    }
}
