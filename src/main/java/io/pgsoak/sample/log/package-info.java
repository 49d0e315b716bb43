/**
 * The server's log: finding it, following it across rotation, and reading its three formats.
 * Only the lines about autovacuum and checkpoints are kept, so that no statement or secret in it is ever stored.
 */
@NullMarked
package io.pgsoak.sample.log;

import org.jspecify.annotations.NullMarked;
