/** The checks of the machine that pgsoak runs on, one in each file. */
@NullMarked
package io.pgsoak.doctor.host;

import org.jspecify.annotations.NullMarked;
