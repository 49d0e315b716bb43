/**
 * Series at three resolutions, with gaps, and counters turned into rates across resets.
 * Ticks and samples alike become frames here; everything downstream reads frames.
 */
@NullMarked
package io.pgsoak.history;

import org.jspecify.annotations.NullMarked;
