/** Replaces names in what is to be published. */
@NullMarked
package io.pgsoak.render.anonymous;

import org.jspecify.annotations.NullMarked;
