/** The clock of a run, and the threads that take a tick from its load each second. */
@NullMarked
package io.pgsoak.run.tick;

import org.jspecify.annotations.NullMarked;
