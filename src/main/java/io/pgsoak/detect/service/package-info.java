/**
 * The detectors of a server that does not serve: it is down, or it fails the transactions.
 * Their causes are as found.
 */
@NullMarked
package io.pgsoak.detect.service;

import org.jspecify.annotations.NullMarked;
