package io.pgsoak.sample.space;

import io.pgsoak.model.Labelled;

/**
 * What a relation would take if it were rebuilt.
 *
 * @param rows its table's live rows at the time
 */
record CompactSize(double liveBytes, double rows, Method method) {
    /** How it was found. */
    enum Method implements Labelled {
        /** Every page of the table was read. */
        ALL_PAGES,
        /** One random page from each of a thousand equal slices. */
        SAMPLED_PAGES,
        /** The extension, for a table that the user may not read. */
        PGSTATTUPLE
    }
}
