/** An experiment's report: its tables and charts, as text and for the page, and its flame graphs. */
@NullMarked
package io.pgsoak.render.experiment;

import org.jspecify.annotations.NullMarked;
