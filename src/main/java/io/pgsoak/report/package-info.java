/** A run's summary. */
@NullMarked
package io.pgsoak.report;

import org.jspecify.annotations.NullMarked;
