package io.pgsoak.load.pgbench.script;

import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import java.util.List;
import java.util.Map;

/**
 * A script that has been read.
 *
 * @param file what an error calls it
 * @param reads the variables that its expressions read, each with the first line that does
 */
public record PgbenchScript(String file, List<ScriptCommand> steps, Map<String, Integer> reads) {
    /** Throws an error that names the file and the line. */
    public static PgbenchScript parse(String file, String text) {
        return new ScriptCompiler(file, text.replace(text.contains("\n") ? "\r\n" : "\r", "\n")).compile();
    }

    public SoakException wrong(int line, String what, String hint) {
        return wrong(file, line, what, hint);
    }

    static SoakException wrong(String file, int line, String what, String hint) {
        return SoakException.badInput(Format.oneLine(file) + ", line " + line + ": " + what + ".", hint);
    }
}
