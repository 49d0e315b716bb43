/** The checks of the server under test, one in each file. */
@NullMarked
package io.pgsoak.doctor.server;

import org.jspecify.annotations.NullMarked;
