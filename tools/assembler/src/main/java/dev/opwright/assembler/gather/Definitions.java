package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.program.Expression;
import dev.opwright.assembler.program.Expression.Literal;
import dev.opwright.assembler.program.Expression.Position;
import dev.opwright.assembler.program.Name;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.Symbol;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Labels, constants and variables, and what is said about them. */
final class Definitions {
  private final Gather gather;
  private final Names names;
  private final Program program;
  private final Set<Name> declaredLocal = new HashSet<>();
  private final Set<Name> declaredShort = new HashSet<>();

  /** Constants made with {@code =}, which turn into variables once they are counted on. */
  private final Set<Name> reassignable = new HashSet<>();

  /** The labels since the last instruction. */
  private final List<Name> recent = new ArrayList<>();

  Definitions(Gather gather, Names names, Program program) {
    this.gather = gather;
    this.names = names;
    this.program = program;
  }

  Name label(Text written) {
    Name name;
    Position here = gather.sections.here();
    char first = written.first();
    if (written.isEmpty()
        || first == '+'
        || first == '-'
        || Syntax.isDigit(first) && written.toString().matches("\\d+")) {
      name = names.nextTemporary(written.toString());
    } else {
      // In sjasmplus, `name+1:` labels a byte within the instruction.
      int offset = written.end() - 1;
      boolean within =
          gather.syntax.is(Dialect.SJASMPLUS)
              && offset > written.start()
              && written.at(offset - 1) == '+'
              && Syntax.isDigit(written.at(offset));
      String word = gather.name(within ? written.part(written.start(), offset - 1) : written);
      here =
          within ? new Position(here.fragment(), here.offset() + written.at(offset) - '0') : here;
      name = names.toDefine(word);
      startsLocals(word, name);
    }
    names.define(name, written, here, Symbol.Kind.LABEL);
    recent.add(name);
    return name;
  }

  private void startsLocals(String word, Name name) {
    if (!names.isLocal(word) && (!name.hidden || names.scope.hidden())) {
      names.lastLabel = word.startsWith("@") ? word.substring(1) : word;
    }
  }

  /** Tells the labels of an instruction what its modifier was given, if it has one. */
  void instructionFollows(@Nullable Expression modifierArgument) {
    for (int at = 0; at < recent.size(); at++) {
      recent.get(at).modifierArgument = modifierArgument;
    }
    recent.clear();
  }

  /** {@code NAME equ VALUE} and its kin, or {@code .equ NAME, VALUE}. */
  void assign(Statement statement, Directive directive) {
    Text label = statement.label();
    Text written = statement.operands();
    if (label == null) {
      List<Text> operands = gather.operands(statement, 2, 2);
      label = operands.getFirst();
      written = operands.getLast();
    }
    if (label.is("*") || label.is(".")) {
      gather.placement.origin(statement.whole(), written);
      return;
    }
    String word = gather.name(label);
    Name old = names.peek(word);
    boolean wasUsed = old.used;
    old.used = false;
    Expression value = parseOrDefineAnyway(written, word, label);
    boolean mentionsItself = old.used && old.isDefined();
    old.used |= wasUsed;
    boolean variable =
        switch (gather.syntax.dialect()) {
          case GNU -> !statement.says("equiv");
          case SJASMPLUS, PASMO -> directive != Directive.EQU;
          case CA65 -> statement.says("set");
          case OPWRIGHT ->
              directive == Directive.VARIABLE
                  || directive == Directive.ASSIGN
                      && (old.variable || mentionsItself || gather.macros.isExpanding());
        };
    boolean assignable =
        old.variable || directive == Directive.ASSIGN && reassignable.contains(old);
    Name name = variable && assignable ? names.replace(word, old) : names.toDefine(word);
    if (variable) {
      long known = gather.evaluator.decide(value);
      name.addresses = value.addresses();
      value = gather.evaluator.isFinal() ? new Literal(known) : value;
    }
    if (!variable && isRepeated(name, value)) {
      return;
    }
    names.define(name, label, value, Symbol.Kind.CONSTANT);
    name.variable = variable;
    if (directive == Directive.ASSIGN && !variable) {
      reassignable.add(name);
    }
    if (gather.syntax.is(Dialect.SJASMPLUS)) {
      startsLocals(word, name);
    }
  }

  /** A name whose value is malformed still counts as defined, so that its uses are not blamed. */
  private Expression parseOrDefineAnyway(Text written, String word, Text label) {
    try {
      return gather.parser.parse(written);
    } catch (Refusal refusal) {
      Name name = names.toDefine(word);
      if (!name.isDefined()) {
        names.define(name, label, Expression.ZERO, Symbol.Kind.CONSTANT);
      }
      throw refusal;
    }
  }

  /** A header that is included twice defines its constants twice, which does no harm. */
  private static boolean isRepeated(Name name, Expression value) {
    return name.place != null
        && value instanceof Literal
        && value.equals(name.definition)
        && name.place.origin().trail() != null;
  }

  void constant(String word, Text place, long value) {
    names.define(names.toDefine(word), place, new Literal(value), Symbol.Kind.CONSTANT);
  }

  void fromSettings() {
    if (gather.syntax.is(Dialect.SJASMPLUS)) {
      // Portable sources ask for these.
      for (String word : List.of("_SJASMPLUS", "__SJASMPLUS__")) {
        Name name = names.toDefine(word);
        name.definition = new Literal(1);
        name.hidden = true;
      }
    }
    program.settings.defines.forEach(
        (word, value) -> {
          try {
            Name name = names.toDefine(gather.name(Text.of("-D", word)));
            name.definition =
                new Literal(gather.evaluator.decide(gather.parser.parse(Text.of("-D", value))));
            if (!gather.evaluator.hasValue()) {
              throw new Refusal(
                  Diagnostic.ofBuild(AsmCode.BAD_SETTING, "its value is not a constant"));
            }
          } catch (Refusal refusal) {
            String reason = refusal.findings().getFirst().message();
            gather.report(
                Diagnostic.ofBuild(
                    AsmCode.BAD_SETTING,
                    "cannot define %s as %s: %s".formatted(word, value, reason)));
          }
        });
  }

  /** {@code global}, {@code .weak} and {@code keep}. */
  void export(Statement statement, Directive directive) {
    if (statement.says("exportzp") || statement.says("globalzp")) {
      declareShort(statement);
    }
    for (Text written : gather.operands(statement, 1, Integer.MAX_VALUE)) {
      int wordEnd = gather.syntax.endOfWord(written, written.start());
      if (written.at(wordEnd) == ':' && wordEnd + 1 == written.end()) {
        written = written.part(written.start(), wordEnd);
        label(written);
      }
      Name name = names.peek(gather.name(written));
      name.global |= directive != Directive.KEEP;
      name.weak |= directive == Directive.WEAK;
      // GNU as also lets a name be declared that some other file may define.
      if (!gather.syntax.is(Dialect.GNU) || directive == Directive.KEEP) {
        program.roots.add(new Program.Root(written, name, directive != Directive.KEEP));
      }
    }
  }

  /** Ca65's way to say that names further down will be in the first page. */
  void declareShort(Statement statement) {
    for (Text written : gather.operands(statement, 1, Integer.MAX_VALUE)) {
      declaredShort.add(names.peek(gather.name(written)).resolved());
    }
  }

  boolean isDeclaredShort(Name name) {
    return declaredShort.contains(name);
  }

  void local(Statement statement) {
    Names.Locals holder = names.locals;
    for (Text written : gather.operands(statement, 1, Integer.MAX_VALUE)) {
      if (holder != null) {
        names.declareLocal(holder, gather.name(written));
      } else if (gather.syntax.is(Dialect.GNU)) {
        declaredLocal.add(names.peek(gather.name(written)));
      } else {
        throw statement
            .word()
            .mistake(AsmCode.UNBALANCED, "`local` belongs in a macro or a procedure");
      }
    }
  }

  boolean isDeclaredLocal(Name name) {
    return declaredLocal.contains(name);
  }

  void type(Statement statement) {
    List<Text> operands = gather.operands(statement, 2, 2);
    Name name = names.toDefine(gather.name(operands.getFirst()));
    String type = operands.getLast().toString().toLowerCase(Locale.ROOT);
    if (name.isLabel() || !name.isDefined()) {
      name.kind =
          type.contains("func")
              ? Symbol.Kind.FUNCTION
              : type.contains("object") ? Symbol.Kind.OBJECT : name.kind;
    }
  }

  void size(Statement statement) {
    List<Text> operands = gather.operands(statement, 2, 2);
    names.toDefine(gather.name(operands.getFirst())).size = gather.parser.parse(operands.getLast());
  }

  /** Makes the global names of a file known to the others. */
  void publish(Names.Scope file) {
    for (Name name : file.table().values()) {
      if (!name.global || name.place == null) {
        continue;
      }
      Name shared = names.own(name.text, names.global);
      Name other = shared.outer;
      if (other != null && other.place != null && !other.weak && !name.weak) {
        gather.report(
            name.place
                .finding(AsmCode.DUPLICATE, "`" + name.text + "` is defined twice")
                .with(other.place.span(), "first defined here"));
      } else if (other == null) {
        shared.outer = name;
      } else {
        Name loser = name.weak ? name : other;
        shared.outer = name.weak ? other : name;
        loser.definition = null;
        loser.outer = shared;
      }
    }
  }
}
