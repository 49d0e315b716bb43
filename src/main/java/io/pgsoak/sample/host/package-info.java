/**
 * Samplers of the server's host, from Linux's {@code /proc} and {@code /sys}. They run only where the server is proven
 * to be on this host: the driver's machine is never passed off as the server's.
 */
@NullMarked
package io.pgsoak.sample.host;

import org.jspecify.annotations.NullMarked;
