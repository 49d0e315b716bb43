/** What every package that reads or writes files needs. */
@NullMarked
package io.pgsoak.files;

import org.jspecify.annotations.NullMarked;
