/** Time series that arrive by {@code COPY}, and leave again by {@code DELETE} or with their partition. */
@NullMarked
package io.pgsoak.workload.ingest;

import org.jspecify.annotations.NullMarked;
