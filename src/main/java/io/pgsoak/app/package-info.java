/**
 * The program: its commands, and the Dropwizard application behind those that serve HTTP.
 * Only this package reads the command line, prints, or decides the exit status.
 */
@NullMarked
package io.pgsoak.app;

import org.jspecify.annotations.NullMarked;
