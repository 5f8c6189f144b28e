package dev.opwright.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The entry points: one for the process, and one for callers in the same process. */
public final class Main {
  /** Room for recursive descent up to every limit of nesting. Only the part in use costs memory. */
  private static final long STACK_BYTES = 512L << 20;

  private Main() {}

  public static void main(String[] arguments) {

    // picocli would otherwise load these, and look for Groovy, at every start.
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    System.setProperty("picocli.disable.closures", "true");
    // Java cannot tell whether standard error is a terminal, so the launcher does.
    boolean interactive =
        Boolean.getBoolean("opwright.terminal") && !"dumb".equals(System.getenv("TERM"));
    boolean colour = interactive && Terminal.allowsColour(System.getenv());
    var out = new FileOutputStream(FileDescriptor.out);
    var err = new FileOutputStream(FileDescriptor.err);
    int status =
        run(
            Commands.ALL,
            List.of(arguments),
            new Terminal(System.in, out, err, colour, interactive));
    // `exit` first sets up the JDK's logging, which a small job would notice.
    if (status != Subcommand.SUCCESS) {
      System.exit(status);
    }
  }

  /** Runs one command line on the given streams, and gives its exit status. */
  public static int run(
      List<String> arguments, InputStream in, OutputStream out, OutputStream err) {
    return run(Commands.ALL, arguments, new Terminal(in, out, err, false));
  }

  static int run(List<Commands.Entry> commands, List<String> arguments, Terminal terminal) {
    var status = new CompletableFuture<Integer>();
    Runnable job =
        () -> {
          try {
            status.complete(new Dispatcher(commands, terminal).run(arguments));
          } finally {
            status.complete(Subcommand.FINDINGS);
          }
        };
    new Thread(null, job, "opwright", STACK_BYTES).start();
    return status.join();
  }
}
