/** The daemon's side: it gives the orders, and merges the ticks. */
@NullMarked
package io.pgsoak.fleet.lead;

import org.jspecify.annotations.NullMarked;
