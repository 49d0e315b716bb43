/** Samplers of what stands beside the target: poolers and standbys. */
@NullMarked
package io.pgsoak.sample.scale;

import org.jspecify.annotations.NullMarked;
