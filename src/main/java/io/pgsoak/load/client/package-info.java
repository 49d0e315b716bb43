/** One client of the load: its thread, its connection, and where it records what it did. */
@NullMarked
package io.pgsoak.load.client;

import org.jspecify.annotations.NullMarked;
