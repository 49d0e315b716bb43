/**
 * One file for each format of another tool: how it is recognised, and what its rows mean.
 * {@code Format.all} lists them.
 */
@NullMarked
package io.pgsoak.exchange.format;

import org.jspecify.annotations.NullMarked;
