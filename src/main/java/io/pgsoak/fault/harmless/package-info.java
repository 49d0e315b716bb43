/**
 * What is no fault, though it may look like one.
 * These are injected the same way, and must raise no problem.
 */
@NullMarked
package io.pgsoak.fault.harmless;

import org.jspecify.annotations.NullMarked;
