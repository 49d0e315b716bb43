/**
 * A run as files for other programs: tables in CSV and JSON, and HdrHistogram logs; and reading it back to compare it.
 */
@NullMarked
package io.pgsoak.render.export;

import org.jspecify.annotations.NullMarked;
