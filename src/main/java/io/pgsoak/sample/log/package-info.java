/** Follows the server's log. */
@NullMarked
package io.pgsoak.sample.log;

import org.jspecify.annotations.NullMarked;
