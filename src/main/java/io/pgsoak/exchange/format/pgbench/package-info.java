/** The three kinds of output that pgbench writes over time. */
@NullMarked
package io.pgsoak.exchange.format.pgbench;

import org.jspecify.annotations.NullMarked;
