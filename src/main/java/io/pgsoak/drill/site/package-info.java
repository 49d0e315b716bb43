/**
 * Where drills run: on throw-away private servers, or in a schema of the user's.
 * Whatever is set up there is first written down, so that the next drill can undo what a killed one left.
 */
@NullMarked
package io.pgsoak.drill.site;

import org.jspecify.annotations.NullMarked;
