/** Commands, signals and observers of a run that is going on. */
@NullMarked
package io.pgsoak.run.control;

import org.jspecify.annotations.NullMarked;
