/** Files, processes, users and systemd. */
@NullMarked
package io.pgsoak.os;

import org.jspecify.annotations.NullMarked;
