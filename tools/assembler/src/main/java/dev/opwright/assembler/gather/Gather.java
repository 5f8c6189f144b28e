package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.program.Evaluator;
import dev.opwright.assembler.program.Expression;
import dev.opwright.assembler.program.Name;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.text.Strings;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.isa.model.Description;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The first pass. It reads the source once, records names, runs directives in order, and encodes
 * each line whose operands are known. The others are kept, with their bytes unresolved.
 */
public final class Gather {
  /** The source asks for a bundled description that extends the one in use. */
  public static final class Extension extends RuntimeException {
    public final String name;
    public final transient Text place;

    Extension(String name, Text place) {
      super(null, null, false, false);
      this.name = name;
      this.place = place;
    }
  }

  final Program program;
  final Evaluator evaluator;
  final Syntax syntax;
  final Strings strings;
  final Inputs inputs = new Inputs();
  final Names names;
  final Regions regions;
  final Sections sections;
  final Substitution substitution;
  final DefinedArrays arrays = new DefinedArrays(this);
  final RepeatedLines repeated = new RepeatedLines();
  final Statements statements;
  final ExpressionParser parser;
  final Instructions instructions;
  final Options options;
  final SourceFiles files;
  final Conditionals conditionals;
  final Bodies bodies;
  final Macros macros;
  final Definitions definitions;
  final Placement placement;
  final Data data;
  final Reservations reservations;
  final Structures structures;
  final Blocks blocks;
  final Tests tests;
  private final Instances instances = new Instances(this);
  private final Directives directives;

  /** How many statements have failed, counted each time they are read. */
  int mistakes;

  Gather(Program program) {
    this.program = program;
    evaluator = program.evaluator;
    syntax = new Syntax(program.processor, program.dialect);
    strings = new Strings(program.processor, syntax);
    names = new Names(program, syntax);
    regions = new Regions(program);
    sections = new Sections(program, regions);
    substitution = new Substitution(syntax, program.settings.ignoreCase);
    statements = new Statements(this, syntax);
    parser = new ExpressionParser(this, program, syntax);
    instructions = new Instructions(this, program);
    options = new Options(this, program);
    files = new SourceFiles(this);
    conditionals = new Conditionals(this);
    bodies = new Bodies(this);
    macros = new Macros(this, syntax);
    definitions = new Definitions(this, names, program);
    placement = new Placement(this, sections);
    data = new Data(this, sections, program);
    reservations = new Reservations(this, sections);
    structures = new Structures(this);
    blocks = new Blocks(this, names);
    tests = new Tests(this, program);
    directives = new Directives(this);
  }

  /** Reads the sources into a program; false if it had to give up before their end. */
  public static boolean run(Program program, List<Source> sources) {
    var gather = new Gather(program);
    gather.regions.declareFromSettings();
    gather.definitions.fromSettings();
    try {
      for (Source source : sources) {
        gather.read(source, sources.size() > 1 && program.dialect == Dialect.GNU);
      }
    } catch (Inputs.GiveUp stop) {
      program.findings.add(stop.finding);
      return false;
    }
    gather.placement.finish();
    new ProvidedNames(program).provide();
    return true;
  }

  /** Whether a description is the one of this name, or extends it. */
  public static boolean includes(Description description, String name) {
    return description.name().equals(name)
        || description.sources().stream()
            .anyMatch(it -> it.name().matches("(.*[/:])?" + Pattern.quote(name + ".isa")));
  }

  private void read(Source source, boolean hasOwnNames) {
    if (hasOwnNames) {
      names.enterPrivate(false);
      sections.enter(Sections.FIRST, null, null);
    }
    try {
      files.open(source);
    } catch (Refusal refusal) {
      throw new Inputs.GiveUp(refusal.findings().getFirst());
    }
    while (inputs.depth() > 0) {
      try {
        step();
      } catch (Refusal refusal) {
        program.findings.addAll(refusal.findings());
        // One mistake may be met again and again in a loop, and is then only one finding.
        if (++mistakes > Diagnostics.MAX_KEPT) {
          throw new Inputs.GiveUp(refusal.findings().getFirst());
        }
      }
      sections.pinned = null;
    }
    structures.finish();
    blocks.finish();
    if (hasOwnNames) {
      definitions.publish(names.scope);
      names.scope = names.global;
    }
  }

  @Nullable Text nextLine() {
    boolean whole = inputs.top().rest == null;
    Text line = inputs.next();
    if (program.tracing && whole && line != null) {
      program.lines.add(new Program.Line(line, macros.isExpanding(), program.pieces.size()));
    }
    return line;
  }

  /** Reads one statement. */
  private void step() {
    Inputs.Input input = inputs.top();
    Text line = nextLine();
    if (line == null) {
      conditionals.leaveInput(input.ended);
      // Should the test for another round be at fault, the input is over.
      boolean wasEnded = input.ended;
      input.ended = true;
      input.ended = wasEnded || !input.repeat();
      if (input.ended) {
        inputs.pop();
      }
      return;
    }
    if (!program.tracing && !conditionals.isSkipping() && instructions.repeat(line)) {
      return;
    }
    Statement statement = statements.first(line);
    if ((substitution.hasDefines() || !arrays.isEmpty())
        && !conditionals.isSkipping()
        && !namesDefine(statement.directive())) {
      Text expanded = substitution.applyDefines(line);
      expanded = arrays.isEmpty() ? expanded : arrays.apply(expanded, statement);
      inputs.spendOn(expanded, line);
      if (expanded != line) {
        repeated.passOver();
        statement = statements.first(expanded);
        line = expanded;
      }
    }
    input.rest = statement.next() < 0 ? null : line.part(statement.next(), line.end());
    Directive directive = statement.directive();
    if (directive != null || statement.label() != null || input.rest != null) {
      repeated.passOver();
    }
    if (directive != null && !directive.leavesLinesAsTheyAre()) {
      repeated.forget();
    }
    if (directive != null
        && directive.isConditional()
        && (conditionals.isSkipping() || structures.isOpen())) {
      conditionals.run(statement, directive);
    } else if (conditionals.isSkipping()) {
      return;
    } else if (structures.isOpen()) {
      structures.read(statement);
    } else {
      run(statement, directive);
    }
  }

  private static boolean namesDefine(@Nullable Directive directive) {
    return directive == Directive.DEFINE
        || directive == Directive.UNDEFINE
        || directive == Directive.IF_DEFINED
        || directive == Directive.IF_UNDEFINED;
  }

  private void run(Statement statement, @Nullable Directive directive) {
    boolean namesOrigin = directive == Directive.ORG && syntax.is(Dialect.PASMO);
    Text word = statement.word();
    Structures.Structure structure = directive == null ? structures.find(word) : null;
    if (structure != null && statement.operands().first() == '=') {
      instances.overlay(structure, statement);
      return;
    }
    Name label =
        directive != null && directive.takesLabel() || namesOrigin ? null : label(statement);
    if (statement.body().isEmpty()) {
      return;
    }
    Macros.Macro macro = macros.find(word);
    if (macro != null) {
      macros.use(macro, statement);
    } else if (directive != null) {
      directives.run(statement, directive);
    } else if (structure != null) {
      instances.instantiate(structure, statement);
    } else if (Macros.isRepeatPrefix(word)) {
      macros.repeatStatement(statement);
    } else {
      instructions.read(statement);
    }
    if (namesOrigin) {
      label(statement);
    } else if (label != null && structure != null) {
      label.size = new Expression.Literal(structure.size);
    } else if (label != null && directive != null && directive.isData()) {
      data.measure(label);
    }
  }

  /** Defines a statement's label. If that fails, the rest of the statement still counts. */
  private @Nullable Name label(Statement statement) {
    Text label = statement.label();
    if (label == null) {
      return null;
    }
    if (syntax.is(Dialect.SJASMPLUS)
        && statement.body().isEmpty()
        && label.chars().indexOf(':', label.end(), statement.body().start()) < 0
        && instructions.matches(label)) {
      report(
          label
              .finding(
                  AsmCode.AMBIGUOUS,
                  label.quoted() + " is a label here, since it is in the first column")
              .withHelp("indent it if it is an instruction"));
    }
    try {
      return definitions.label(label);
    } catch (Refusal refusal) {
      program.findings.addAll(refusal.findings());
      return null;
    }
  }

  void report(Diagnostic finding) {
    program.findings.add(finding);
  }

  /** The operands of a directive, of which there must be so many. */
  List<Text> operands(Statement statement, int least, int most) {
    List<Text> operands = syntax.split(statement.operands());
    if (operands.size() < least) {
      String count = least == 1 ? "an operand" : least + " operands";
      throw statement.body().mistake(AsmCode.SYNTAX, statement.word().quoted() + " needs " + count);
    } else if (operands.size() > most) {
      throw operands
          .get(most)
          .mistake(AsmCode.SYNTAX, statement.word().quoted() + " takes no more operands");
    }
    return operands;
  }

  /** Text that must be one name. */
  String name(Text text) {
    if (text.first() == '"'
        && syntax.is(Dialect.GNU)
        && strings.isString(text)
        && text.end() - text.start() > 2) {
      return strings.plain(text);
    } else if (!syntax.startsName(text.first())
        || syntax.endOfWord(text, text.start()) != text.end()) {
      throw text.mistake(
          AsmCode.SYNTAX, text.isEmpty() ? "expected a name" : text.quoted() + " cannot be a name");
    }
    return text.toString();
  }

  boolean isDefined(Text word) {
    String name = name(word);
    return substitution.isDefined(name)
        || arrays.isDefined(name)
        || macros.find(word) != null
        || names.peek(name).resolved().isDefined();
  }

  /** The value of an operand that decides what code exists, and so must be known now. */
  long decide(Text written, Statement statement) {
    Expression expression = parser.parse(written);
    long value = evaluator.decide(expression);
    if (!evaluator.hasValue()) {
      requireDefined(written, expression, statement);
      throw written.mistake(
          AsmCode.UNSETTLED,
          statement.word().quoted()
              + " needs this value now, but it depends on an address that is not yet settled",
          "a size above is still open, or this code is placed later; `assert` waits for final"
              + " addresses");
    }
    return value;
  }

  /** Reports what the evaluator has just found missing or at fault. */
  void requireDefined(Text written, Expression expression, Statement statement) {
    Name missing = evaluator.missing();
    if (missing == null) {
      if (evaluator.fault() instanceof String fault) {
        throw written.mistake(AsmCode.OUT_OF_RANGE, fault);
      }
      return;
    }
    if (missing.isDefined() && evaluator.faultOf(missing) instanceof String fault) {
      throw written.mistake(AsmCode.CIRCULAR, "`" + missing.text + "` has no value: " + fault);
    }
    var places = new ArrayList<>(List.of(written));
    expression.forEachUse(
        use -> {
          if (use.name().resolved() == missing) {
            places.add(use.place(written));
          }
        });
    throw places
        .get(Math.min(1, places.size() - 1))
        .mistake(
            AsmCode.DEFINED_LATER,
            statement.word().quoted()
                + " needs `"
                + missing.text
                + "` now, but it is not defined above this line",
            "this line decides what code exists or how big it is; define the name before it");
  }

  static Refusal unopened(Statement statement, String opener) {
    return statement
        .word()
        .mistake(
            AsmCode.UNBALANCED, statement.word().quoted() + " has no `" + opener + "` before it");
  }

  static Diagnostic neverClosed(Text opening, String closer) {
    return opening
        .finding(AsmCode.UNBALANCED, "this block is never closed")
        .withHelp("end it with `" + closer + "`");
  }

  void unclosed(Text opening, String closer) {
    report(neverClosed(opening, closer));
  }
}
