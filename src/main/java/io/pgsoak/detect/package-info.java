/**
 * What all detectors share: what they see, the one lifecycle that turns findings into alerts, and how alerts are grouped.
 * A detector reads history, and answers clear, fault or nothing at all. The sub-packages hold them, one to a file.
 */
@NullMarked
package io.pgsoak.detect;

import org.jspecify.annotations.NullMarked;
