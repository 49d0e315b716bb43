/** The steps of the Insert Benchmark: a load, an index build, more inserts, and queries beside paced inserts. */
@NullMarked
package io.pgsoak.workload.insert;

import org.jspecify.annotations.NullMarked;
