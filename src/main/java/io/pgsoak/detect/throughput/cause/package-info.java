/**
 * Why throughput was low, one cause to a file.
 * Each compares the slow seconds with the usual ones: their waits, checkpoints, disk and host.
 */
@NullMarked
package io.pgsoak.detect.throughput.cause;

import org.jspecify.annotations.NullMarked;
