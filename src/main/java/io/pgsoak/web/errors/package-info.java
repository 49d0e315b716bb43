/** The one format of errors, for those that Jetty and Jersey raise themselves. */
@NullMarked
package io.pgsoak.web.errors;

import org.jspecify.annotations.NullMarked;
