package io.pgsoak.app.command;

import picocli.CommandLine.Command;

/** {@code pgsoak drill}. */
@Command(name = "drill", hidden = true)
public final class DrillCommand {}
