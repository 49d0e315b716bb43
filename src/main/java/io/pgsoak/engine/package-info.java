/**
 * The one path from ticks, samples and events to history and alerts.
 * It is told the time, so that a live run, a resumed one and a simulated month all go through the same code.
 */
@NullMarked
package io.pgsoak.engine;

import org.jspecify.annotations.NullMarked;
