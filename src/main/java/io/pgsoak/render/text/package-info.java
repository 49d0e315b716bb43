/** Reports, and their parts, as text for a terminal. */
@NullMarked
package io.pgsoak.render.text;

import org.jspecify.annotations.NullMarked;
