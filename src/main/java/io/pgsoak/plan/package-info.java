/** An experiment as a list of steps, each of which is an ordinary run, and which step comes next. */
@NullMarked
package io.pgsoak.plan;

import org.jspecify.annotations.NullMarked;
