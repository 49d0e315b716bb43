/** The series and alerts of each node of a Citus cluster, and their sums. */
@NullMarked
package io.pgsoak.diagnosis.cluster;

import org.jspecify.annotations.NullMarked;
