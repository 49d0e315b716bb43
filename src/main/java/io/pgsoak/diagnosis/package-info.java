/** The engine, which turns a run's inputs into history and alerts, and the list of detectors. */
@NullMarked
package io.pgsoak.diagnosis;

import org.jspecify.annotations.NullMarked;
