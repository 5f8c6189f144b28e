package dev.opwright.cli;

import dev.opwright.diagnostics.Source;
import dev.opwright.generator.Target;
import dev.opwright.generator.decoder.EdigenClasses;
import dev.opwright.generator.text.Template;
import dev.opwright.images.OutputSet;
import dev.opwright.isa.Processor;
import dev.opwright.isa.tree.TreeText;
import dev.opwright.passes.Observer;
import dev.opwright.readers.eds.EdsReader;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Generates a decoder and a disassembler for emuStudio, with Edigen's arguments.",
    footer =
        "%nExample:%n  opwright edigen cpu.eds my.cpu.DecoderImpl my.cpu.DisassemblerImpl -do src"
            + " -ao src")
final class EdigenCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "SPECIFICATION", description = "The .eds file.")
  Path specification = Path.of("");

  @Parameters(index = "1", paramLabel = "DECODER", description = "Its package and class.")
  String decoder = "";

  @Parameters(index = "2", paramLabel = "DISASSEMBLER", description = "Its package and class.")
  String disassembler = "";

  @Option(names = "-do", paramLabel = "DIR", description = "The folder for the decoder.")
  Path decoderFolder = Path.of("");

  @Option(names = "-ao", paramLabel = "DIR", description = "The folder for the disassembler.")
  Path disassemblerFolder = Path.of("");

  @Option(names = "-dt", paramLabel = "FILE", description = "A template for the decoder.")
  @Nullable Path decoderTemplate;

  @Option(names = "-at", paramLabel = "FILE", description = "A template for the disassembler.")
  @Nullable Path disassemblerTemplate;

  @Option(names = "-iu", description = "Permits rules that nothing uses.")
  boolean ignoreUnused;

  @Option(names = "-d", description = "Prints the tree after each pass.")
  boolean debug;

  @Override
  void configure(CommandLine parser) {
    parser.setPosixClusteredShortOptionsAllowed(false);
  }

  @Override
  int run(Terminal terminal) {
    Path decoderFile = decoderFolder.resolve(fileOf(decoder));
    Path disassemblerFile = disassemblerFolder.resolve(fileOf(disassembler));
    if (OutputSet.isSame(decoderFile, disassemblerFile)) {
      throw new Misuse(
          "both classes would be written to " + decoderFile, "give them different names");
    }
    Observer observer =
        debug
            ? (pass, tree, _) ->
                terminal.out().println("== " + pass + "\n" + TreeText.of(tree) + "-".repeat(15))
            : Observer.NONE;
    Processor processor =
        EdsReader.read(Source.read(specification), ignoreUnused, terminal.diagnostics(), observer);
    if (processor == null) {
      return FINDINGS;
    }
    var classes = new EdigenClasses(processor);
    String decoderText = classes.decoder(decoder, template(decoderTemplate));
    String disassemblerText =
        classes.disassembler(disassembler, decoder, template(disassemblerTemplate));
    new OutputSet()
        .addGenerated(decoderFile, decoderText, old -> mayReplace(old, decoderText))
        .addGenerated(disassemblerFile, disassemblerText, old -> mayReplace(old, disassemblerText))
        .write();
    terminal.out().println(decoderFile);
    terminal.out().println(disassemblerFile);
    return SUCCESS;
  }

  /** Edigen's own outputs may be replaced. A user's template may leave no mark to go by. */
  private static boolean mayReplace(String old, String text) {
    return Target.isGenerated(old)
        || old.contains("Auto-generated file")
        || !Target.isGenerated(text);
  }

  private static String fileOf(String className) {
    return EdigenClasses.simpleName(className) + ".java";
  }

  private static @Nullable Template template(@Nullable Path file) {
    return file == null ? null : new Template(Source.read(file).text());
  }
}
