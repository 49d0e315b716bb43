/** pgbench's script language and its expressions. */
@NullMarked
package io.pgsoak.load.pgbench.script;

import org.jspecify.annotations.NullMarked;
