/** Causes faults on purpose, and scores the diagnosis. */
@NullMarked
package io.pgsoak.experiment.drill;

import org.jspecify.annotations.NullMarked;
