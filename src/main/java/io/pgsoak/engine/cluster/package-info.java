/** A Citus cluster as the engine sees it: each node is judged by itself, and their series are added up. */
@NullMarked
package io.pgsoak.engine.cluster;

import org.jspecify.annotations.NullMarked;
