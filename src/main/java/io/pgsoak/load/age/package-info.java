/** Brings a workload's data to the state that a long run would have left, in far less time. */
@NullMarked
package io.pgsoak.load.age;

import org.jspecify.annotations.NullMarked;
