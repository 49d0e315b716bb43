/**
 * Reports as text and JSON.
 * It lays out what {@code report} worked out, and adds no figure of its own.
 */
@NullMarked
package io.pgsoak.render;

import org.jspecify.annotations.NullMarked;
