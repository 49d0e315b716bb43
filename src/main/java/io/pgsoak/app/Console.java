package io.pgsoak.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * The two streams. Standard output carries a command's result and nothing else. Standard error carries the log and, on
 * a terminal, a status line that stays below it.
 */
public final class Console {
    public static final Console INSTANCE = new Console();

    private static final String ERASE_LINE = "\r\033[K";
    private static final String NO_WRAP = "\033[?7l";
    private static final String WRAP = "\033[?7h";

    private final PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    private final PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    private final boolean terminal = Boolean.getBoolean("pgsoak.terminal");
    private String status = "";

    private Console() {
        PrintStream aboveStatus = new PrintStream(new AboveStatus(), true, UTF_8);
        System.setErr(aboveStatus);
        System.setOut(aboveStatus);
    }

    public PrintStream out() {
        return out;
    }

    boolean isTerminal() {
        return terminal;
    }

    /** Prints a command's result, after all that has been logged. */
    public void result(String text) {
        DropwizardConfig.flushLog();
        status("");
        out.print(text);
        if (out.checkError()) {
            throw SoakException.unable("Cannot write to standard output.", "");
        }
    }

    public void error(String problem, String hint) {
        status("");
        err.print("pgsoak: " + Format.oneLine(problem) + "\n" + (hint.isEmpty() ? "" : Format.oneLine(hint) + "\n"));
    }

    /** Replaces the status line; an empty one removes it. */
    synchronized void status(String line) {
        if (terminal && !line.equals(status)) {
            status = line;
            drawStatus();
        }
    }

    private void drawStatus() {
        // Unwrapped, so that a narrow terminal cuts the line off and it can still be erased.
        err.print(ERASE_LINE + NO_WRAP + status + WRAP);
        err.flush();
    }

    private final class AboveStatus extends OutputStream {
        @Override
        public void write(int b) {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            synchronized (Console.this) {
                if (!status.isEmpty()) {
                    err.print(ERASE_LINE);
                }
                err.write(bytes, offset, length);
                if (!status.isEmpty()) {
                    drawStatus();
                }
            }
        }
    }
}
