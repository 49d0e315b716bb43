/**
 * The commands that create, check and remove the workload's data.
 */
@NullMarked
package io.pgsoak.app.command.data;

import org.jspecify.annotations.NullMarked;
