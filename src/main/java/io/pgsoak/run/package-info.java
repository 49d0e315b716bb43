/** One soak from start to end: the threads and the clock around the engine. */
@NullMarked
package io.pgsoak.run;

import org.jspecify.annotations.NullMarked;
