package io.pgsoak.capture.source;

import java.util.List;
import java.util.Map;

/**
 * What a table's rows are like.
 *
 * @param seen how many were looked at
 * @param written since the capture began, and in about its last tenth; empty if no row could be looked at
 */
public record TableProfile(double rows, long seen, List<Written> written, Map<String, ColumnProfile> columns) {
    /** The rows that were last written within some time, and the pages that they are in. The time is a multiple of the capture's. */
    public record Written(double time, double rows, double pages) {}
}
