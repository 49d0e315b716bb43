/** Watches a database, and writes a twin of it: its schema, made-up data, and scripts that write as it does. */
@NullMarked
package io.pgsoak.capture;

import org.jspecify.annotations.NullMarked;
