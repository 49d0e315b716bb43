/** The command line. */
@NullMarked
package io.pgsoak.app.cli;

import org.jspecify.annotations.NullMarked;
