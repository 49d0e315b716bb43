/**
 * Faults that keep autovacuum from doing its work in time.
 * Each runs beside a table whose updates a healthy autovacuum keeps up with.
 */
@NullMarked
package io.pgsoak.fault.vacuum;

import org.jspecify.annotations.NullMarked;
