/** Carries an experiment out: gives each step its data, runs it as a soak, and keeps the place for a restart. */
@NullMarked
package io.pgsoak.experiment;

import org.jspecify.annotations.NullMarked;
