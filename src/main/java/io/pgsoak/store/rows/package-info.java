/** The tables of the history, and how values become their rows. Only the store uses them. */
@NullMarked
package io.pgsoak.store.rows;

import org.jspecify.annotations.NullMarked;
