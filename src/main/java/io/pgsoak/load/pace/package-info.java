/** When the load's transactions are due, and how many are left. It knows no connection. */
@NullMarked
package io.pgsoak.load.pace;

import org.jspecify.annotations.NullMarked;
