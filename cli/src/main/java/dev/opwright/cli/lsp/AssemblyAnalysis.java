package dev.opwright.cli.lsp;

import dev.opwright.assembler.Assembler;
import dev.opwright.assembler.Assembly;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.Project;
import dev.opwright.cli.codes.CliCode;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.inputs.Inputs;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Alias;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Variant;
import dev.opwright.readers.Descriptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Assembles for the editor. The nearest project file above a source says how; a file that the
 * project's sources include is assembled as part of them.
 *
 * @param isa the processor where no project file names one
 */
record AssemblyAnalysis(@Nullable String isa, @Nullable Dialect dialect) {
  private static final String HEADING = " line address bytes, cycles\n";

  Analysis of(Path file) {
    Project project = projectOf(file);
    String name = project.isa().orElse(isa);
    if (name == null) {
      return Analysis.failed(
          List.of(
              Diagnostic.ofBuild(CliCode.MISUSE, "no processor is named for this file")
                  .withHelp(
                      "set `isa` in " + Project.FILE_NAME + ", or start the server with --isa")));
    }
    Processor processor = Descriptions.load(name);
    Assembly assembly =
        assemble(
            processor, project, project.sources().isEmpty() ? List.of(file) : project.sources());
    boolean isPart =
        Stream.concat(project.sources().stream(), assembly.includedFiles().stream())
            .anyMatch(part -> part.toAbsolutePath().normalize().equals(file));
    Assembly own =
        isPart || project.sources().isEmpty()
            ? assembly
            : assemble(processor, project, List.of(file));
    return new Analysis(
        own.findings(),
        own.definitions(),
        wordsOf(own.processor()),
        (line, word) -> hover(own, file, line, word));
  }

  static Project projectOf(Path file) {
    return Stream.iterate(file.getParent(), Objects::nonNull, Path::getParent)
        .map(folder -> folder.resolve(Project.FILE_NAME))
        .filter(Inputs::isFile)
        .findFirst()
        .map(Project::read)
        .orElse(Project.NONE);
  }

  private Assembly assemble(Processor processor, Project project, List<Path> sources) {
    var assembler = new Assembler(processor);
    Optional.ofNullable(dialect).ifPresent(assembler::dialect);
    project.configure(assembler);
    return assembler.keepLines(true).withTests(true).assembleFiles(sources);
  }

  /** Mnemonics and the names of registers. */
  private static Set<String> wordsOf(Processor processor) {
    var words = new TreeSet<>(processor.stateNames().all());
    Stream.concat(
            processor.description().instructions().root().variants().stream()
                .map(Variant::spellings),
            processor.description().assembly().aliases().stream().map(Alias::spellings))
        .flatMap(List::stream)
        .map(spelling -> spelling.pieces().getFirst())
        .forEach(
            first ->
                words.add(
                    first instanceof Spelling.Text(String text)
                        ? text.strip().split("\\s", -1)[0]
                        : ""));
    words.remove("");
    return words;
  }

  private static String hover(Assembly assembly, Path file, int line, String word) {
    if (!assembly.succeeded()) {
      return "";
    }
    String value =
        assembly.symbols().stream()
            .filter(symbol -> symbol.name().equals(word))
            .map(symbol -> "%s = %#x (%d)\n".formatted(word, symbol.value(), symbol.value()))
            .findFirst()
            .orElse("");
    String rows = assembly.listing(file.toString(), line);
    return (value + (rows.isEmpty() ? "" : HEADING + rows)).stripTrailing();
  }
}
