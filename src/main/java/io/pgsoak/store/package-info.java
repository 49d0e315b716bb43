/** History in SQLite or PostgreSQL, through Jdbi, with Flyway's migrations. */
@NullMarked
package io.pgsoak.store;

import org.jspecify.annotations.NullMarked;
