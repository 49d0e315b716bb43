/** A model of autovacuum that is fitted to a run and run forward, and the forecasts that come from it. */
@NullMarked
package io.pgsoak.diagnosis.projection;

import org.jspecify.annotations.NullMarked;
