package io.pgsoak.model.fact;

/** The present state of one aspect of the server. Each replaces the last one of its class. */
public sealed interface Fact permits Settings, Holders, Slots, Tables, LargestBackend, LoginRefusal {}
