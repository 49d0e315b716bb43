/** A run's series and alerts in Micrometer. */
@NullMarked
package io.pgsoak.app.metrics;

import org.jspecify.annotations.NullMarked;
