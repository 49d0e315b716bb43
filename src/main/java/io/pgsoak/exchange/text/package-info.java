/**
 * Files as people save them: compression, encodings, separators, prefixes, and ways to write numbers and times.
 * Nothing here knows which tool wrote a file.
 */
@NullMarked
package io.pgsoak.exchange.text;

import org.jspecify.annotations.NullMarked;
