/** The settings: defaults, file and flags merged, checked and bound to records. */
@NullMarked
package io.pgsoak.config;

import org.jspecify.annotations.NullMarked;
