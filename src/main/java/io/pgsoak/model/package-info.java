/**
 * Immutable values with their units: ticks, samples, events, alerts and runs.
 * Everything else speaks in these, and they depend on nothing.
 */
@NullMarked
package io.pgsoak.model;

import org.jspecify.annotations.NullMarked;
