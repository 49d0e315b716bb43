/**
 * Why vacuum does not keep up with a table, one cause to a file.
 * Each looks at a backlog and the server's present state, and words its evidence and advice for that server.
 */
@NullMarked
package io.pgsoak.detect.vacuum.cause;

import org.jspecify.annotations.NullMarked;
