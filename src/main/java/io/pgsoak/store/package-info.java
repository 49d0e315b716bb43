/**
 * History on disk: SQLite through Jdbi, with versioned migrations.
 * One process writes while any number read. What a release stored, every later one must read.
 */
@NullMarked
package io.pgsoak.store;

import org.jspecify.annotations.NullMarked;
