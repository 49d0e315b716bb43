/**
 * How sampling runs: its threads, its connections and the list of samplers, which are in the sub-packages.
 * Their SQL is in the resources of this package, each file named for the first version that it fits.
 */
@NullMarked
package io.pgsoak.sample;

import org.jspecify.annotations.NullMarked;
