/** What all detectors share: their context, their findings, and the state machine that turns those into alerts. */
@NullMarked
package io.pgsoak.diagnosis.detect;

import org.jspecify.annotations.NullMarked;
