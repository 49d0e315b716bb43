/**
 * The drills, and running them: an ordinary soak, a fault at a seeded moment, and a score for what the alerts said.
 * Scoring is in {@code score}, and the servers that drills run on are in {@code site}.
 */
@NullMarked
package io.pgsoak.drill;

import org.jspecify.annotations.NullMarked;
