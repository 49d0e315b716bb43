/** The checks, and the verdict that follows from them. */
@NullMarked
package io.pgsoak.diagnosis.verdict;

import org.jspecify.annotations.NullMarked;
