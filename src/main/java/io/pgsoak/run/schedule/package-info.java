/** Does the timed SQL, commands and drills of a schedule, beside the load, and puts them on the timeline. */
@NullMarked
package io.pgsoak.run.schedule;

import org.jspecify.annotations.NullMarked;
