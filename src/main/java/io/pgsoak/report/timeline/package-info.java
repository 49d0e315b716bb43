/** A run as a picture: its charts, the events and stalls that are drawn on them, and why each stall came about. */
@NullMarked
package io.pgsoak.report.timeline;

import org.jspecify.annotations.NullMarked;
