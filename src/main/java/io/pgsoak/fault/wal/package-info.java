/**
 * Faults that make WAL pile up, or force checkpoints.
 * Each runs beside a session that writes WAL steadily.
 */
@NullMarked
package io.pgsoak.fault.wal;

import org.jspecify.annotations.NullMarked;
