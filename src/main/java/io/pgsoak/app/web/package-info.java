/** The HTTP routes. */
@NullMarked
package io.pgsoak.app.web;

import org.jspecify.annotations.NullMarked;
