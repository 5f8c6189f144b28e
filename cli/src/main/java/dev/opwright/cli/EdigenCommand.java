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

final class EdigenCommand extends Subcommand {
  Path specification = Path.of("");
  String decoder = "";
  String disassembler = "";
  Path decoderFolder = Path.of("");
  Path disassemblerFolder = Path.of("");
  @Nullable Path decoderTemplate;
  @Nullable Path disassemblerTemplate;
  boolean ignoreUnused;
  boolean debug;

  @Override
  public void declare(Options options) {
    super.declare(options);
    options.forbidClusters();
    options.about(
        "Generates a decoder and a disassembler for emuStudio, with Edigen's arguments.",
        "%nExample:%n  opwright edigen cpu.eds my.cpu.DecoderImpl my.cpu.DisassemblerImpl -do src"
            + " -ao src");
    options.parameter("SPECIFICATION", "1", Path.class, it -> specification = it, "The .eds file.");
    options.parameter("DECODER", "1", String.class, it -> decoder = it, "Its package and class.");
    options.parameter(
        "DISASSEMBLER", "1", String.class, it -> disassembler = it, "Its package and class.");
    options.value("-do DIR", Path.class, it -> decoderFolder = it, "The folder for the decoder.");
    options.value(
        "-ao DIR", Path.class, it -> disassemblerFolder = it, "The folder for the disassembler.");
    options.value(
        "-dt FILE", Path.class, it -> decoderTemplate = it, "A template for the decoder.");
    options.value(
        "-at FILE",
        Path.class,
        it -> disassemblerTemplate = it,
        "A template for the disassembler.");
    options.flag("-iu", it -> ignoreUnused = it, "Permits rules that nothing uses.");
    options.flag("-d", it -> debug = it, "Prints the tree after each pass.");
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
