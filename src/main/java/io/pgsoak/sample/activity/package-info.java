/**
 * Samplers of what the server's sessions are doing: waits, locks, statements, vacuums and what holds vacuum back.
 * They read {@code pg_stat_activity} and its kin, most of which needs {@code pg_monitor}.
 */
@NullMarked
package io.pgsoak.sample.activity;

import org.jspecify.annotations.NullMarked;
