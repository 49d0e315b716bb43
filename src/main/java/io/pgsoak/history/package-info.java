/** Series at three resolutions, with gaps, and their views in memory. */
@NullMarked
package io.pgsoak.history;

import org.jspecify.annotations.NullMarked;
