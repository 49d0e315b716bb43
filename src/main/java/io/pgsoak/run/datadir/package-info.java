/** The data directory: its lock, its reports, and the expiry of history. */
@NullMarked
package io.pgsoak.run.datadir;

import org.jspecify.annotations.NullMarked;
