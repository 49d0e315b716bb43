/**
 * Faults that are caused on purpose and for real, and what they work with.
 * The faults themselves are in the packages below, by what they disturb. None knows of detectors.
 */
@NullMarked
package io.pgsoak.fault;

import org.jspecify.annotations.NullMarked;
