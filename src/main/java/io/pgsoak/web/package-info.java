/**
 * HTTP: the routes, the health check and the Micrometer binding.
 * Routes read the store, never the engine, so they answer alike for a live run and an old one.
 */
@NullMarked
package io.pgsoak.web;

import org.jspecify.annotations.NullMarked;
