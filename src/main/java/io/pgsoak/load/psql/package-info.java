/** Runs a set-up that was written for {@code psql -f}, such as a dump. */
@NullMarked
package io.pgsoak.load.psql;

import org.jspecify.annotations.NullMarked;
