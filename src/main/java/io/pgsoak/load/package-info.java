/** The list of workloads, and their data: loading, checking and dropping it. */
@NullMarked
package io.pgsoak.load;

import org.jspecify.annotations.NullMarked;
