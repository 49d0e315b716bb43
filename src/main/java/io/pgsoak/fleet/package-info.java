/** Load that several processes share. They and the daemon meet only in the store's tables. */
@NullMarked
package io.pgsoak.fleet;

import org.jspecify.annotations.NullMarked;
