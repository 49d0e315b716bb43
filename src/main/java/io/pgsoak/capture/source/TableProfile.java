package io.pgsoak.capture.source;

import java.util.Map;

/**
 * What a table's rows are like.
 *
 * @param seen how many were looked at
 * @param recent those that were written during the capture; NaN if none could be looked at
 * @param latest those that were written in its last tenth
 */
public record TableProfile(double rows, long seen, double recent, double latest, Map<String, ColumnProfile> columns) {}
