/** The API's description, generated from its resources and from the types that they serve. */
@NullMarked
package io.pgsoak.web.openapi;

import org.jspecify.annotations.NullMarked;
