/** What all samplers share: their connections, their scheduling, and their SQL files by server version. */
@NullMarked
package io.pgsoak.sample;

import org.jspecify.annotations.NullMarked;
