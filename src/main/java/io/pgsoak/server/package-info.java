/**
 * The private PostgreSQL: finding or fetching its programs, and creating, starting and stopping its cluster.
 * The tests get their servers here too.
 */
@NullMarked
package io.pgsoak.server;

import org.jspecify.annotations.NullMarked;
