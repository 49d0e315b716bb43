/** Makes up a twin's rows. Each value is an SQL expression of the row's number, so that a script can name a row without looking it up. */
@NullMarked
package io.pgsoak.capture.data;

import org.jspecify.annotations.NullMarked;
