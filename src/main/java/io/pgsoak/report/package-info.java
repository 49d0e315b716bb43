/**
 * Summaries and series of a run, from its stored history alone.
 * The records here are the JSON that commands print and the API serves, so their field names may never change.
 */
@NullMarked
package io.pgsoak.report;

import org.jspecify.annotations.NullMarked;
