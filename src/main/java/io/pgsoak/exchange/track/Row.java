package io.pgsoak.exchange.track;

/**
 * A periodic report, as its file has it.
 *
 * @param time in seconds
 * @param value NaN if the row has none
 */
record Row(double time, double value, ServiceFigures service, long line) {}
