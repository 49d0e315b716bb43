/**
 * Connections to PostgreSQL, its version, and what its errors mean.
 * Everything that talks to the target gets its connections here.
 */
@NullMarked
package io.pgsoak.pg;

import org.jspecify.annotations.NullMarked;
