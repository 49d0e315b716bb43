/** Connection strings, as libpq and the JDBC driver read them. */
@NullMarked
package io.pgsoak.config.connection;

import org.jspecify.annotations.NullMarked;
