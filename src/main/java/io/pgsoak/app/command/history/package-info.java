/**
 * The commands that list, show, compare, export and delete runs.
 */
@NullMarked
package io.pgsoak.app.command.history;

import org.jspecify.annotations.NullMarked;
