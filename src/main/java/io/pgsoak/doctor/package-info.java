/**
 * Checks of the target and the host before a run: one file a check, each listed in {@code Doctor}.
 * A check only reads, and each finding comes with its fix.
 */
@NullMarked
package io.pgsoak.doctor;

import org.jspecify.annotations.NullMarked;
