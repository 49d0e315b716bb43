/** Turns the source's statements and counters into scripts. */
@NullMarked
package io.pgsoak.capture.load;

import org.jspecify.annotations.NullMarked;
