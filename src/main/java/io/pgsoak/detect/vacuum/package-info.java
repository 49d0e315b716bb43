/**
 * The detectors of waste that vacuum does not clear: a held horizon, dead rows, bloat and unfrozen ids.
 * Their causes are in the sub-package.
 */
@NullMarked
package io.pgsoak.detect.vacuum;

import org.jspecify.annotations.NullMarked;
