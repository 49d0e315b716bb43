/** Reads the database that is captured. It writes nothing, and no value of a row leaves the server. */
@NullMarked
package io.pgsoak.capture.source;

import org.jspecify.annotations.NullMarked;
