/** Samples the busiest statements, with their tables, plans and waits. */
@NullMarked
package io.pgsoak.sample.statement;

import org.jspecify.annotations.NullMarked;
