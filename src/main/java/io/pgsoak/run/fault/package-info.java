/** Faults that can be caused on a server, and undone. */
@NullMarked
package io.pgsoak.run.fault;

import org.jspecify.annotations.NullMarked;
