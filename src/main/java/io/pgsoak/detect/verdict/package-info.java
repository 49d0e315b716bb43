/**
 * The verdict on a whole run, and the user's own limits.
 * It is worked out from history alone, so it can be asked for at any time.
 */
@NullMarked
package io.pgsoak.detect.verdict;

import org.jspecify.annotations.NullMarked;
