/**
 * The two ways in which TPC-C's transactions reach the server: one call of a routine each, or statement by statement.
 * Both do the same to the data.
 */
@NullMarked
package io.pgsoak.workload.tpcc.access;

import org.jspecify.annotations.NullMarked;
