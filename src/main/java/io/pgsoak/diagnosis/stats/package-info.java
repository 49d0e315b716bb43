/** Statistics and trends over a run's series. */
@NullMarked
package io.pgsoak.diagnosis.stats;

import org.jspecify.annotations.NullMarked;
