/**
 * The workload derived from TPC-C: its population, its terminals and its consistency conditions.
 * Clause numbers are those of revision 5.11 of the specification. The SQL is in the resources of this package.
 */
@NullMarked
package io.pgsoak.workload.tpcc;

import org.jspecify.annotations.NullMarked;
