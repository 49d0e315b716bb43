/** Checks of the target and the host before a run. */
@NullMarked
package io.pgsoak.run.doctor;

import org.jspecify.annotations.NullMarked;
