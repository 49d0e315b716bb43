/**
 * What samplers see that is not a number: settings, and the names of whoever holds or blocks something.
 * Detectors use the latest of each kind to name a cause. Facts are not stored.
 */
@NullMarked
package io.pgsoak.model.fact;

import org.jspecify.annotations.NullMarked;
