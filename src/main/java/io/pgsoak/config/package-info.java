/**
 * Settings, their defaults and their limits, and the forms of connection string.
 * It is handed text and the environment, and reads neither itself.
 */
@NullMarked
package io.pgsoak.config;

import org.jspecify.annotations.NullMarked;
