package io.pgsoak.report.analyze.input;

/**
 * A periodic report, as its file has it.
 *
 * @param time in seconds
 * @param value NaN if the row has none
 */
record ReportRow(double time, double value, ServiceFigures service, long line) {}
