/**
 * The samplers, one to a file, and the threads that run them on their own connections.
 * Their SQL is in the resources of this package, each file named for the first version that it fits.
 */
@NullMarked
package io.pgsoak.sample;

import org.jspecify.annotations.NullMarked;
