/**
 * An operator's commands, and their way to the run that is going on.
 */
@NullMarked
package io.pgsoak.run.control;

import org.jspecify.annotations.NullMarked;
