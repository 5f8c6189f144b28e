package dev.opwright.runtime;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.il.DataModel;
import dev.opwright.il.Program;
import dev.opwright.il.link.Linker;
import dev.opwright.il.text.Parser;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins IL files, the files of a front end and compiled C. Each result is empty after an error. */
public record LinkDriver(FrontEnd frontEnd, boolean withLines, Diagnostics findings) {
  public LinkDriver(FrontEnd frontEnd, Diagnostics findings) {
    this(frontEnd, false, findings);
  }

  /** Whether a file's name says that it is IL. */
  public static boolean isIl(Path file) {
    return Stream.of(".ssa", ".qbe", ".il")
        .anyMatch(file.toString().toLowerCase(Locale.ROOT)::endsWith);
  }

  /** A program without C that needs nothing but the host's primitives. */
  public Optional<Program> linkWhole(List<Path> files) {
    return join(files, List.of(), null, OutsideSymbols.NONE).flatMap(UserCode::whole);
  }

  /**
   * The user's own code, as one module.
   *
   * @param ofC the modules that were compiled from C
   * @param machine null to take it from the first module, which there must then be
   * @param others the names of the objects that it will be linked with
   */
  public Optional<UserCode> join(
      List<Path> files, List<Program> ofC, @Nullable DataModel machine, OutsideSymbols others) {
    try {
      var foreign = new ArrayList<Program>();
      files.stream()
          .filter(LinkDriver::isIl)
          .forEach(file -> foreign.add(Parser.parse(Source.read(file), withLines, findings)));
      List<Path> sources = files.stream().filter(file -> !isIl(file)).toList();
      if (!sources.isEmpty()) {
        frontEnd.compile(sources, others.with(ofC).with(foreign), findings).ifPresent(foreign::add);
      }
      if (findings.hasErrors()) {
        return Optional.empty();
      }
      DataModel model = machine != null ? machine : modelOf(foreign.getLast());
      int longBits = sources.isEmpty() ? 64 : frontEnd.longBits();
      var defined = OutsideSymbols.NONE.with(ofC).with(foreign).defined();
      var modules = new ArrayList<>(ofC);
      foreign.forEach(
          it -> modules.add(ForeignCalls.redirect(it, longBits, model, defined::contains)));
      if (modules.isEmpty()) {
        modules.add(new Program(model.pointerBits(), model.order(), List.of()));
      }
      Program joined = Linker.link(modules, List.of(), List.of(), _ -> true, findings);
      return findings.hasErrors()
          ? Optional.empty()
          : Optional.of(new UserCode(joined, model, !foreign.isEmpty(), findings));
    } catch (Refusal refusal) {
      findings.addAll(refusal.findings());
      return Optional.empty();
    }
  }

  private static DataModel modelOf(Program module) {
    return DataModel.of(Math.min(32, module.pointerBits()), module.pointerBits(), module.order());
  }
}
