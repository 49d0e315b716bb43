/** A driver's side: it leases shares, drives them, and reports their ticks. */
@NullMarked
package io.pgsoak.fleet.driver;

import org.jspecify.annotations.NullMarked;
