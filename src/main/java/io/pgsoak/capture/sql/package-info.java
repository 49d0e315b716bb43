/** Finds what a statement reads and writes, from its text. */
@NullMarked
package io.pgsoak.capture.sql;

import org.jspecify.annotations.NullMarked;
