/**
 * The threads and the clock around the engine: from a directory and a target to a finished or resumed run.
 * It decides nothing about the server's health; that is the engine's.
 */
@NullMarked
package io.pgsoak.run;

import org.jspecify.annotations.NullMarked;
