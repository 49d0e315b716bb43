/** Settings that name a receiver outside pgsoak. Any part of them may be a secret. */
@NullMarked
package io.pgsoak.config.outbound;

import org.jspecify.annotations.NullMarked;
