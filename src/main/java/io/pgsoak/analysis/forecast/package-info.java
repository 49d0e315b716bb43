/**
 * How long is left: until the disk is full, until wraparound, and until throughput is under its floor.
 * Each forecast is made from the course of the run alone, has a range, and says so where the data cannot tell.
 */
@NullMarked
package io.pgsoak.analysis.forecast;

import org.jspecify.annotations.NullMarked;
