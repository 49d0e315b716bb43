/**
 * How a command reaches the pgsoak that runs in a data directory.
 */
@NullMarked
package io.pgsoak.app.remote;

import org.jspecify.annotations.NullMarked;
