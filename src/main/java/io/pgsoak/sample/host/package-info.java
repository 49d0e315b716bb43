/** Samplers of the server's host. */
@NullMarked
package io.pgsoak.sample.host;

import org.jspecify.annotations.NullMarked;
