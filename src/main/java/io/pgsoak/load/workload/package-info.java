/** What a workload implements, and what workloads share. */
@NullMarked
package io.pgsoak.load.workload;

import org.jspecify.annotations.NullMarked;
