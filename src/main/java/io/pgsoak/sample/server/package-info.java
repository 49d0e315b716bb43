/**
 * Samplers of the server's own counters and state: WAL, checkpoints, I/O, replication, settings and restarts.
 * Each is one file, with its SQL among the resources of the package above.
 */
@NullMarked
package io.pgsoak.sample.server;

import org.jspecify.annotations.NullMarked;
