/** Time series with a retention period, as a workload. */
@NullMarked
package io.pgsoak.load.ingest;

import org.jspecify.annotations.NullMarked;
