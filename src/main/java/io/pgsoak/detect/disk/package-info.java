/**
 * The detectors of what takes the disk: WAL that is kept, checkpoints that WAL forces, and the time until it is full.
 * Each words its few causes itself.
 */
@NullMarked
package io.pgsoak.detect.disk;

import org.jspecify.annotations.NullMarked;
