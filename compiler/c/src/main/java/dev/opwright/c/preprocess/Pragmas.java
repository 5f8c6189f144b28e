package dev.opwright.c.preprocess;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.codes.Warning;
import dev.opwright.c.options.Warnings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Obeys pragmas. One that would change the meaning of the program, and that we lack, is refused.
 */
final class Pragmas {
  /** By their first words. None of these can change what a program does. */
  private static final List<String> PASSED_OVER =
      List.of(
          "GCC optimize",
          "GCC push_options",
          "GCC pop_options",
          "GCC reset_options",
          "GCC visibility",
          "GCC unroll",
          "GCC ivdep",
          "GCC novector",
          "GCC dependency",
          "STDC FP_CONTRACT",
          "STDC CX_LIMITED_RANGE",
          "STDC FENV_ACCESS OFF",
          "STDC FENV_ACCESS DEFAULT",
          "clang diagnostic",
          "clang loop",
          "unroll",
          "nounroll",
          "message",
          "warning",
          "region",
          "endregion",
          "mark",
          "ident",
          "comment");

  /** The first words of the pragmas of other compilers that place, lay out or call things. */
  private static final Set<String> REFUSED =
      Set.of(
          "GCC",
          "STDC",
          "redefine_extname",
          "scalar_storage_order",
          "ms_struct",
          "omp",
          "acc",
          "interrupt",
          "vector",
          "section",
          "location",
          "code_seg",
          "data_seg",
          "codeseg",
          "constseg",
          "config",
          "align",
          "options",
          "asm");

  private final Expander expander;
  private final Literals literals;
  private final Reporter reporter;
  private final Warnings initial;
  private final List<Integer> packings = new ArrayList<>();
  private final List<Warnings> savedWarnings = new ArrayList<>();
  private final Map<String, List<Optional<Macro>>> savedMacros = new HashMap<>();

  /** The names that {@code #pragma weak} lists. */
  final List<Token> weak = new ArrayList<>();

  final Set<String> poisoned = new HashSet<>();

  Pragmas(Expander expander, Literals literals, Reporter reporter) {
    this.expander = expander;
    this.literals = literals;
    this.reporter = reporter;
    this.initial = reporter.state.warnings();
  }

  /** Takes the tokens after {@code #pragma}, of which there is at least one. */
  void obey(List<Token> tokens) {
    Token first = tokens.getFirst();
    var line = new LineCursor(tokens, 1, first);
    boolean wellFormed =
        switch (first.is("GCC") ? "GCC " + line.next().text() : first.text()) {
          case "pack" -> pack(line);
          case "push_macro", "pop_macro" -> saveMacro(line, first.is("push_macro"));
          case "weak" -> line.peek().is(Kind.NAME) && weak.add(line.next()) && line.atEnd();
          case "GCC diagnostic" -> diagnostic(line);
          case "GCC system_header" -> {
            first.file.system |= first.file.includedAt != null;
            yield true;
          }
          case "GCC poison" -> {
            line.rest().forEach(name -> poisoned.add(name.text()));
            yield true;
          }
          case "GCC warning", "GCC error" -> message(line, tokens.get(1));
          default -> other(tokens);
        };
    if (!wellFormed) {
      reporter.error(
          CCode.BAD_DIRECTIVE, first, "this form of #pragma " + first.text() + " is not known");
    }
  }

  private boolean other(List<Token> tokens) {
    Token first = tokens.getFirst();
    String text = String.join(" ", tokens.stream().limit(3).map(Token::text).toList());
    if (PASSED_OVER.stream().anyMatch(it -> (text + " ").startsWith(it + " "))) {
      return true;
    }
    if (REFUSED.contains(first.text())) {
      reporter.error(
          CCode.UNSUPPORTED, first, "#pragma " + LineCursor.spell(tokens) + " is not supported");
    } else {
      reporter.warn(
          Warning.UNKNOWN_PRAGMAS,
          first,
          "#pragma " + first.text() + " is not known, and does nothing");
    }
    return true;
  }

  private boolean message(LineCursor line, Token kind) {
    line.accept(Kind.LEFT_PAREN);
    if (!line.peek().is(Kind.STRING)) {
      return false;
    }
    String text = literals.text(List.of(line.next()));
    if (kind.is("error")) {
      reporter.error(CCode.REQUESTED, kind, text);
    } else {
      reporter.warn(Warning.CPP, kind, text);
    }
    return true;
  }

  private boolean pack(LineCursor line) {
    List<Token> inside = line.parenthesized();
    if (inside == null) {
      return false;
    }
    String text = LineCursor.spell(expander.expandAll(inside, line.peek())).replace(" ", "");
    if (!text.matches("pop|push|(push,)?(0|1|2|4|8|16)|")) {
      return false;
    }
    int packing = reporter.state.packing();
    if (text.startsWith("push")) {
      packings.add(packing);
    }
    if (text.equals("pop")) {
      packing = packings.isEmpty() ? packing : packings.removeLast();
    } else if (!text.equals("push")) {
      packing = text.isEmpty() ? 0 : Integer.parseInt(text.replace("push,", ""));
    }
    reporter.state = new PragmaState(packing, reporter.state.warnings());
    return true;
  }

  private boolean saveMacro(LineCursor line, boolean push) {
    List<Token> inside = line.parenthesized();
    if (inside == null || inside.size() != 1 || !inside.getFirst().is(Kind.STRING)) {
      return false;
    }
    String name = literals.text(inside);
    List<Optional<Macro>> saved = savedMacros.computeIfAbsent(name, _ -> new ArrayList<>());
    if (push) {
      saved.add(Optional.ofNullable(expander.macros.get(name)));
    } else if (!saved.isEmpty()) {
      expander.macros.remove(name);
      saved.removeLast().ifPresent(macro -> expander.macros.put(name, macro));
    }
    return true;
  }

  private boolean diagnostic(LineCursor line) {
    Warnings warnings = reporter.state.warnings();
    String action = line.next().text();
    String option = line.peek().is(Kind.STRING) ? literals.text(List.of(line.next())) : "";
    String name = option.startsWith("-W") ? option.substring(2) : "";
    switch (action) {
      case "push" -> savedWarnings.add(warnings);
      case "pop" -> warnings = savedWarnings.isEmpty() ? initial : savedWarnings.removeLast();
      case "ignored" -> warnings = warnings.with("-Wno-" + name);
      case "warning" -> warnings = warnings.with("-W" + name).with("-Wno-error=" + name);
      case "error" -> warnings = warnings.with("-Werror=" + name);
      default -> {
        return false;
      }
    }
    reporter.state = new PragmaState(reporter.state.packing(), warnings);
    return !name.isEmpty() || action.equals("push") || action.equals("pop");
  }
}
