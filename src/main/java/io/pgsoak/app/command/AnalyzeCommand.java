package io.pgsoak.app.command;

import picocli.CommandLine.Command;

/** {@code pgsoak analyze}. */
@Command(name = "analyze", hidden = true)
public final class AnalyzeCommand {}
