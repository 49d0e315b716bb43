/**
 * Throughput over time, held compactly and within a bound, and the ways in which rows become it.
 * Unknown time stays unknown here: it is never filled with zeros.
 */
@NullMarked
package io.pgsoak.exchange.track;

import org.jspecify.annotations.NullMarked;
