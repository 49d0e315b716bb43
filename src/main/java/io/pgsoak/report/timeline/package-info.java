/** The charts and stalls of a range of a run. */
@NullMarked
package io.pgsoak.report.timeline;

import org.jspecify.annotations.NullMarked;
