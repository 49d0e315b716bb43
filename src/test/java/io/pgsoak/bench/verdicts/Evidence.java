package io.pgsoak.bench.verdicts;

/** What the server itself showed, and whether that bears out what the load was meant to be. */
record Evidence(boolean confirms, String text) {}
