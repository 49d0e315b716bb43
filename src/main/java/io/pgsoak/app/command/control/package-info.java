/**
 * The commands that steer a running pgsoak, each through its route.
 */
@NullMarked
package io.pgsoak.app.command.control;

import org.jspecify.annotations.NullMarked;
