/**
 * What a drill expects, how the alerts that came are judged against that, and the scorecard.
 * There is no I/O and no clock here.
 */
@NullMarked
package io.pgsoak.drill.score;

import org.jspecify.annotations.NullMarked;
