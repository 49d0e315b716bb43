/** BenchmarkSQL's and BenchBase's files as pgsoak's settings. */
@NullMarked
package io.pgsoak.config.othertools;

import org.jspecify.annotations.NullMarked;
