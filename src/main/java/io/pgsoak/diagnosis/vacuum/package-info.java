/** The detectors of vacuum, bloat and freezing, and their causes. */
@NullMarked
package io.pgsoak.diagnosis.vacuum;

import org.jspecify.annotations.NullMarked;
