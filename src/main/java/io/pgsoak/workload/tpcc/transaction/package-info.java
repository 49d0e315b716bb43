/**
 * TPC-C's five transactions as a terminal sees them: their random input, and the books that they keep.
 * How they reach the server is left to an {@link io.pgsoak.workload.tpcc.transaction.Access}.
 */
@NullMarked
package io.pgsoak.workload.tpcc.transaction;

import org.jspecify.annotations.NullMarked;
