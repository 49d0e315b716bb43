/** Samplers of the size and bloat of tables and indexes. */
@NullMarked
package io.pgsoak.sample.space;

import org.jspecify.annotations.NullMarked;
