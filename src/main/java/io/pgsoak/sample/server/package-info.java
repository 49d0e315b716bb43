/** Samplers of the server's statistics views, and the list of all samplers. */
@NullMarked
package io.pgsoak.sample.server;

import org.jspecify.annotations.NullMarked;
