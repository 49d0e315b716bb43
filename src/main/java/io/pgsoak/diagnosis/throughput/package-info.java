/** The detectors of throughput, and their causes. */
@NullMarked
package io.pgsoak.diagnosis.throughput;

import org.jspecify.annotations.NullMarked;
