package io.pgsoak.sample.log;

/**
 * One message of the server, in whichever format it was logged.
 *
 * @param time text that holds its local time, if the log has one
 */
record LogEntry(String time, String message, String context) {}
