/**
 * Faults that stop or slow the load itself.
 * They need nothing beside that load.
 */
@NullMarked
package io.pgsoak.fault.throughput;

import org.jspecify.annotations.NullMarked;
