/**
 * A comparison as text for a terminal.
 */
@NullMarked
package io.pgsoak.render.compare;

import org.jspecify.annotations.NullMarked;
