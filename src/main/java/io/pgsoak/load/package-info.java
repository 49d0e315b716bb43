/**
 * The load driver: the schedule, the workers and the recording of latency.
 * It knows no workload; it runs whatever a {@link io.pgsoak.load.Mix} hands it.
 */
@NullMarked
package io.pgsoak.load;

import org.jspecify.annotations.NullMarked;
