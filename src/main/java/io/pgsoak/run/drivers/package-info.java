/** Several drivers, which share one load through a store in PostgreSQL. */
@NullMarked
package io.pgsoak.run.drivers;

import org.jspecify.annotations.NullMarked;
