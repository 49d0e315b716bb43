/** Summaries and comparisons as text and JSON. */
@NullMarked
package io.pgsoak.report.text;

import org.jspecify.annotations.NullMarked;
