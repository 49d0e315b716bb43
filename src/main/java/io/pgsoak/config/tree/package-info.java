/** Settings before they have a meaning: YAML, its layers, and the typed reading of one section. */
@NullMarked
package io.pgsoak.config.tree;

import org.jspecify.annotations.NullMarked;
