/** Everything that is recorded of a run, as CSV and JSON. */
@NullMarked
package io.pgsoak.report.export;

import org.jspecify.annotations.NullMarked;
