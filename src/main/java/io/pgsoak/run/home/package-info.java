/**
 * The data directory: who owns it, its reports, and the removal of what is old.
 */
@NullMarked
package io.pgsoak.run.home;

import org.jspecify.annotations.NullMarked;
