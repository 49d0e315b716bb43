/** The private server. */
@NullMarked
package io.pgsoak.postgres.server;

import org.jspecify.annotations.NullMarked;
