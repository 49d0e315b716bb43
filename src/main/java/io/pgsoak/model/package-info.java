/** Immutable values with their units: runs, ticks, samples, metrics, events, alerts and facts about the server. */
@NullMarked
package io.pgsoak.model;

import org.jspecify.annotations.NullMarked;
