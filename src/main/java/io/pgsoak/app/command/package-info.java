/**
 * The commands, one to a file, and the options that they share.
 * Each turns its configuration into one piece of work, and that into output and an exit status.
 */
@NullMarked
package io.pgsoak.app.command;

import org.jspecify.annotations.NullMarked;
