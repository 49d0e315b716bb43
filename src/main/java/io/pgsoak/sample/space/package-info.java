/**
 * Tables and indexes: their counters, their sizes, and how much of each is live data and how much is bloat.
 * One sampler estimates that cheaply on every turn, and another corrects it by measuring, within a budget.
 */
@NullMarked
package io.pgsoak.sample.space;

import org.jspecify.annotations.NullMarked;
