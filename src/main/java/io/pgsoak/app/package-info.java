/**
 * The program: its entry point, its console, and the Dropwizard application behind the commands that serve HTTP.
 * Only this package and its commands read the command line, print, or decide the exit status.
 */
@NullMarked
package io.pgsoak.app;

import org.jspecify.annotations.NullMarked;
