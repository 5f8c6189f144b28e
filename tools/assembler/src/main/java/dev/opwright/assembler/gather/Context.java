package dev.opwright.assembler.gather;

import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Evaluator;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.assembler.object.Pieces;
import dev.opwright.assembler.object.Sections;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Lexicon.Feature;
import dev.opwright.assembler.text.Strings;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Severity;
import dev.opwright.images.Symbol;
import dev.opwright.isa.Processor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a directive works with while one object is read: {@link #out} to build it, the names, the
 * input, and the ways to read an operand. It is passed to directives, and none keeps it.
 */
public final class Context {
  /** What some directives remember between statements. */
  public interface State {
    /** Reports the blocks that a source leaves open. */
    default void endOfSource(Context context) {}

    /** Runs after the object's last source. */
    default void endOfObject(Context context) {}
  }

  public final Processor processor;
  public final GatherOptions settings;
  public final DialectSpec dialect;
  public final ObjectBuilder out;
  public final Sections sections;
  public final Evaluator evaluator;
  public final Syntax syntax;
  public final Strings strings;
  public final InputStack inputs = new InputStack();
  public final Conditionals conditionals = new Conditionals(inputs);
  public final SourceFiles files;
  public final Names names;
  public final Substitution substitution;
  public final Macros macros;
  public final Options options;
  public final ExpressionParser parser;
  public final Instructions instructions;
  public final Statements statements;

  /** Which of the lines that follow a listing shows. */
  public Pieces.Listed listed = Pieces.Listed.ALL;

  /** What sees each statement before it is run. */
  public final List<Consumer<Statement>> observers = new ArrayList<>();

  public final Forecasts forecasts = new Forecasts(this);

  final Diagnostics findings;
  final DeclaredDirectives declared;
  final Pools pools = new Pools(this);
  final Map<Class<?>, State> states = new LinkedHashMap<>();
  Premises premises;

  /** What takes all statements but conditions, as a structure's definition does. */
  Directive.@Nullable Action diversion;

  /** While a directive gives data, where it started. */
  @Nullable Position dataStart;

  /** How many statements have failed, counted each time they are read. */
  int mistakes;

  Context(Premises premises, GatherOptions settings, ObjectBuilder out) {
    this.premises = premises;
    this.settings = settings;
    this.findings = out.findings();
    processor = premises.processor();
    dialect = settings.dialect();
    this.out = out;
    sections = out.sections();
    evaluator = out.evaluator();
    syntax = new Syntax(processor, dialect.lexicon);
    strings = new Strings(processor, syntax);
    files = new SourceFiles(syntax, strings, inputs, settings.includeFolders());
    names = new Names(out, dialect.scoping, settings.ignoreCase());
    substitution = new Substitution(syntax, dialect.macros, settings.ignoreCase());
    macros = new Macros(dialect.macros, substitution);
    options = new Options(processor.description(), settings.optionsOff());
    premises.usedNames().stream()
        .filter(it -> it.startsWith(Premises.ASKED_FOR))
        .forEach(it -> options.select(it.substring(Premises.ASKED_FOR.length())));
    parser = new ExpressionParser(this);
    declared = new DeclaredDirectives(processor.description());
    instructions = new Instructions(this);
    statements = new Statements(this);
  }

  /** The one state of a class, which is made when it is first asked for. */
  public <S extends State> S state(Class<S> kind, Supplier<S> fresh) {
    State state = states.get(kind);
    if (state == null) {
      state = fresh.get();
      states.put(kind, state);
    }
    return kind.cast(state);
  }

  public Premises premises() {
    return premises;
  }

  /** Has the sources read again, under other premises. */
  public void revise(Premises others) {
    premises = others;
  }

  /** Sends the statements that follow to an action; with null, to their directives again. */
  public void divert(Directive.@Nullable Action action) {
    diversion = action;
  }

  /** The warnings of the lines so far. */
  public long warningCount() {
    return findings.sorted().stream()
        .filter(it -> it.code().severity() == Severity.WARNING)
        .count();
  }

  public void report(Diagnostic finding) {
    findings.add(finding);
  }

  /** The rest of the line, or the next line; null at the end of the file or the body. */
  public @Nullable Text nextLine() {
    boolean whole = inputs.top().rest == null;
    Text line = inputs.next();
    if (settings.withLines() && whole && line != null) {
      boolean hidden = listed == Pieces.Listed.ACTIVE && conditionals.isSkipping();
      out.line(line, inputs.isInBody(), hidden ? Pieces.Listed.NONE : listed);
    }
    return line;
  }

  /** Makes a text the rest of the line, which is read next. */
  public void unread(Text rest) {
    inputs.top().rest = rest;
  }

  /** The macro or the structure of a name, as the directive that uses it. */
  @Nullable Directive userDefined(Text word) {
    Directive macro = macros.use(word);
    return macro != null ? macro : names.directive(word);
  }

  /** Whether a macro or a structure may have this name, in some letter case or in some scope. */
  boolean isShadowed(Text word) {
    String lower = word.toString().toLowerCase(Locale.ROOT);
    return !lower.isEmpty() && (macros.hasInAnyCase(lower) || names.hasDirectiveEndingIn(lower));
  }

  /** The operands of a directive, of which there must be so many. */
  public List<Text> operands(Statement statement, int least, int most) {
    List<Text> operands = syntax.split(statement.operands());
    if (operands.size() < least) {
      String count = least == 1 ? "an operand" : least + " operands";
      throw statement.body().mistake(AsmCode.SYNTAX, statement.word().quoted() + " needs " + count);
    } else if (operands.size() > most) {
      throw operands
          .get(most)
          .mistake(
              AsmCode.SYNTAX,
              statement.word().quoted() + " takes no " + (most == 0 ? "" : "more ") + "operands");
    }
    return operands;
  }

  /** One operand or more. */
  public List<Text> list(Statement statement) {
    return operands(statement, 1, Integer.MAX_VALUE);
  }

  /** The only operand. */
  public Text operand(Statement statement) {
    return operands(statement, 1, 1).getFirst();
  }

  public void noOperands(Statement statement) {
    operands(statement, 0, 0);
  }

  /** Text that must be one name. */
  public String name(Text text) {
    if (text.first() == '"'
        && syntax.has(Feature.QUOTED_NAMES)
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

  public Expression parse(Text text) {
    return parser.parse(text);
  }

  /** Parses while another expression is being parsed. */
  public Expression parseApart(Text text) {
    return new ExpressionParser(this).parse(text);
  }

  /** The value of an operand that decides what code exists, and so must be known now. */
  public long decide(Text written, Text asker) {
    Expression expression = parser.parse(written);
    long value = evaluator.decide(expression);
    if (evaluator.missing() != null && dialect.forecastsLaterNames()) {
      return forecasts.of(written, expression, value);
    } else if (!evaluator.hasValue()) {
      requireDefined(written, expression, asker);
      throw written.mistake(
          AsmCode.UNSETTLED,
          asker.quoted()
              + " needs this value now, but it depends on an address that is not yet settled",
          "a size above is still open, or this code is placed later; `assert` waits for final"
              + " addresses");
    }
    return value;
  }

  public long decide(Text written, Statement statement) {
    return decide(written, statement.word());
  }

  /** Reports what the evaluator has just found missing or at fault. */
  public void requireDefined(Text written, Expression expression, Text asker) {
    Binding missing = evaluator.missing();
    if (missing == null) {
      if (evaluator.fault() instanceof String fault) {
        throw written.mistake(AsmCode.OUT_OF_RANGE, fault);
      }
      return;
    } else if (missing.isDefined() && evaluator.faultOf(missing) instanceof String fault) {
      throw written.mistake(AsmCode.CIRCULAR, "`" + missing.text() + "` has no value: " + fault);
    }
    var places = new ArrayList<Text>();
    expression.forEachUse(
        use -> {
          if (evaluator.binding(use.name()).resolved() == missing) {
            places.add(use.place(written));
          }
        });
    throw (places.isEmpty() ? written : places.getFirst())
        .mistake(
            AsmCode.DEFINED_LATER,
            asker.quoted()
                + " needs `"
                + missing.text()
                + "` now, but it is not defined above this line",
            "this line decides what code exists or how big it is; define the name before it");
  }

  public Position statementAddress() {
    return dataStart != null ? dataStart : sections.here();
  }

  /** Defines a statement's label. If that fails, the rest of the statement still counts. */
  @Nullable Binding defineLabel(Text written) {
    try {
      Binding label = dialect.labels.define(written, this);
      declared.defined(label);
      return label;
    } catch (Refusal refusal) {
      findings.addAll(refusal.findings());
      return null;
    }
  }

  /** Defines a label: a name, a number, signs, or nothing. */
  public Binding label(Text written, Expression address) {
    char first = written.first();
    boolean numbered = written.isEmpty() || first == '+' || first == '-' || isDigits(written);
    Binding label =
        numbered ? names.nextNumbered(written.toString()) : names.toDefineLabel(name(written));
    names.define(label, written, address, Symbol.Kind.LABEL);
    return label;
  }

  private static boolean isDigits(Text text) {
    int at = text.start();
    while (Syntax.isDigit(text.at(at))) {
      at++;
    }
    return at == text.end();
  }

  /** Defines a name that no line of the source defines. */
  public Binding defineConstant(String name, Text value) {
    Binding constant = names.toDefine(name);
    constant.value = new Literal(evaluator.decide(parse(value)));
    if (!evaluator.hasValue()) {
      throw value.mistake(AsmCode.BAD_SETTING, "its value is not a constant");
    }
    return constant;
  }
}
