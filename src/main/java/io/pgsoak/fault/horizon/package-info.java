/**
 * Faults that keep dead rows from being removed, by holding an old transaction id or snapshot.
 * Each runs beside a table that is updated without pause.
 */
@NullMarked
package io.pgsoak.fault.horizon;

import org.jspecify.annotations.NullMarked;
