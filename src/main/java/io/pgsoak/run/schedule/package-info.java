/** The actions of a schedule, and their undoing. */
@NullMarked
package io.pgsoak.run.schedule;

import org.jspecify.annotations.NullMarked;
