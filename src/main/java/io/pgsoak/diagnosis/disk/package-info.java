/** The detectors of WAL and disk space, and the guard. */
@NullMarked
package io.pgsoak.diagnosis.disk;

import org.jspecify.annotations.NullMarked;
