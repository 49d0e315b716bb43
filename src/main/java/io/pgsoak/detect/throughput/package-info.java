/**
 * The detectors of throughput that stalls, swings, falls or misses its rate, and of checkpoints that hurt it.
 * They need nothing but ticks, so they also judge other tools' output. Their causes are in the sub-package.
 */
@NullMarked
package io.pgsoak.detect.throughput;

import org.jspecify.annotations.NullMarked;
