/**
 * Alerts going out: the forms in which receivers take them, and a thread for each that empties its part of the outbox.
 * A receiver's URL is a secret, and only {@code Endpoint} uses it.
 */
@NullMarked
package io.pgsoak.notify;

import org.jspecify.annotations.NullMarked;
