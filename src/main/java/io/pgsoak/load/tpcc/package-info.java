/** TPC-C. Clause numbers are those of its specification, revision 5.11. */
@NullMarked
package io.pgsoak.load.tpcc;

import org.jspecify.annotations.NullMarked;
