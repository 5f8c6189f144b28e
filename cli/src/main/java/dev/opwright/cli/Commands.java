package dev.opwright.cli;

import java.util.List;

/** The subcommands, in the order that the help shows them. */
final class Commands {
  static final List<Entry> ALL =
      List.of(
          // One line a command.
          new Entry("check", "CheckCommand"),
          new Entry("asm", "AsmCommand"),
          new Entry("link", "LinkCommand"),
          new Entry("dis", "DisCommand"),
          new Entry("test", "TestCommand"),
          new Entry("explain", "ExplainCommand"),
          new Entry("verify", "VerifyCommand"),
          new Entry("random", "RandomCommand"),
          new Entry("compare", "CompareCommand"),
          new Entry("gen", "GenCommand"),
          new Entry("edigen", "EdigenCommand"),
          new Entry("run", "RunCommand"),
          new Entry("compile", "CompileCommand"),
          new Entry("lsp", "LspCommand"),
          new Entry("help", "HelpCommand"));

  private Commands() {}

  /** Names its class in a string, so that only the command that is called gets loaded. */
  record Entry(String name, String className) {
    Subcommand create() {
      try {
        return Class.forName("dev.opwright.cli." + className)
            .asSubclass(Subcommand.class)
            .getDeclaredConstructor()
            .newInstance();
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
