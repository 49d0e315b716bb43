/** What takes several runs: sweeps, matrices and the rate search. */
@NullMarked
package io.pgsoak.experiment;

import org.jspecify.annotations.NullMarked;
