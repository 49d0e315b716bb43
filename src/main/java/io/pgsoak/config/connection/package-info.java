/**
 * Connection strings in their three forms, and what the environment adds to them.
 * Nothing here connects, or shows a password.
 */
@NullMarked
package io.pgsoak.config.connection;

import org.jspecify.annotations.NullMarked;
