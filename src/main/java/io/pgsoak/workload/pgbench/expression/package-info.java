/** pgbench's expressions: values, operators and functions, and their parser. It knows no database. */
@NullMarked
package io.pgsoak.workload.pgbench.expression;

import org.jspecify.annotations.NullMarked;
