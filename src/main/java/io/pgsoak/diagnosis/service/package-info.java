/** The detectors of outages, errors, latency, memory, standbys and damaged data. */
@NullMarked
package io.pgsoak.diagnosis.service;

import org.jspecify.annotations.NullMarked;
