package dev.opwright.runtime;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.il.Linkage;
import dev.opwright.il.Primitive;
import dev.opwright.il.Program;
import dev.opwright.il.link.Linker;
import dev.opwright.il.text.Parser;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Makes one program of source files, IL files, and the parts of the C library that they need. */
public record LinkDriver(FrontEnd frontEnd, boolean withLines, Diagnostics findings) {
  public LinkDriver(FrontEnd frontEnd, Diagnostics findings) {
    this(frontEnd, false, findings);
  }

  /** Whether a file's name says that it is IL. */
  public static boolean isIl(Path file) {
    return Stream.of(".ssa", ".qbe", ".il")
        .anyMatch(file.toString().toLowerCase(Locale.ROOT)::endsWith);
  }

  /** A program that needs nothing but the host's primitives; empty if errors were found. */
  public Optional<Program> linkWhole(List<Path> files) {
    return link(files, name -> Primitive.named(name) != null);
  }

  /** The same, but what is still undefined is left for a native link to supply. */
  public Optional<Program> linkPart(List<Path> files) {
    return link(files, _ -> true);
  }

  private Optional<Program> link(List<Path> files, Predicate<String> supplied) {
    try {
      var outside =
          new OutsideSymbols(
              files.stream()
                  .filter(LinkDriver::isIl)
                  .map(file -> Parser.parse(Source.read(file), withLines, findings))
                  .toList());
      return frontEnd
          .compile(files.stream().filter(file -> !isIl(file)).toList(), outside, findings)
          .map(output -> link(outside, output, supplied))
          .filter(_ -> !findings.hasErrors());
    } catch (Refusal refusal) {
      findings.addAll(refusal.findings());
      return Optional.empty();
    }
  }

  private Program link(OutsideSymbols outside, FrontEnd.Output output, Predicate<String> supplied) {
    List<Program> modules =
        Stream.concat(outside.modules().stream(), Stream.of(output.module())).toList();
    Program linked =
        Linker.link(
            modules, List.of(CLibrary.streams(output.module())), List.of(), supplied, findings);
    // A native link must not put what is borrowed in place of the system's own.
    var borrowed = new HashSet<>(output.borrowed());
    CLibrary.STREAMS.stream().filter(outside.needed()::contains).forEach(borrowed::add);
    return linked.with(
        linked.definitions().stream()
            .map(it -> borrowed.contains(it.name()) ? it.withLinkage(Linkage.LOCAL) : it)
            .toList());
  }
}
