/** Connections to PostgreSQL, its versions and its errors. */
@NullMarked
package io.pgsoak.postgres;

import org.jspecify.annotations.NullMarked;
