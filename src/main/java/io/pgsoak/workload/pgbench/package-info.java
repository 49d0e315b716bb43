/** pgbench's tables and scripts as a workload, and users' own scripts. */
@NullMarked
package io.pgsoak.workload.pgbench;

import org.jspecify.annotations.NullMarked;
