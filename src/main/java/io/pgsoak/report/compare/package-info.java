/** Runs side by side. */
@NullMarked
package io.pgsoak.report.compare;

import org.jspecify.annotations.NullMarked;
