/** The Insert Benchmark as a workload. */
@NullMarked
package io.pgsoak.load.insert;

import org.jspecify.annotations.NullMarked;
