/** A pgbench script as a list of commands, and the reading of its file. It knows no database. */
@NullMarked
package io.pgsoak.workload.pgbench.script;

import org.jspecify.annotations.NullMarked;
