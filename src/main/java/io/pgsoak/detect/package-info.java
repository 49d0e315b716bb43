/**
 * The detectors, one to a file, the one lifecycle that turns their findings into alerts, and the verdict.
 * A detector reads recent history, and answers clear, fault or nothing at all.
 */
@NullMarked
package io.pgsoak.detect;

import org.jspecify.annotations.NullMarked;
