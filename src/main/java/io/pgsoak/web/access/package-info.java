/**
 * Who may use HTTP: the token, the names that a request may be addressed to, and the filter that holds each request to
 * them.
 */
@NullMarked
package io.pgsoak.web.access;

import org.jspecify.annotations.NullMarked;
