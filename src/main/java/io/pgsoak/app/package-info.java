/** The Dropwizard application. */
@NullMarked
package io.pgsoak.app;

import org.jspecify.annotations.NullMarked;
