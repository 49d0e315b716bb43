/** pgbench's built-in scripts, and users' own, as a workload. */
@NullMarked
package io.pgsoak.load.pgbench;

import org.jspecify.annotations.NullMarked;
