/** The key {@code schedule}: how the rate goes in the course of a run, and what is done to the server when. */
@NullMarked
package io.pgsoak.config.schedule;

import org.jspecify.annotations.NullMarked;
