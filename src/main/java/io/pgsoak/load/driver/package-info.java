/** Runs any workload's transactions on its clients' connections, flat out or at a rate. */
@NullMarked
package io.pgsoak.load.driver;

import org.jspecify.annotations.NullMarked;
