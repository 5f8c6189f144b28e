package dev.opwright.backend.emit;

import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.debug.DwarfWriter;
import dev.opwright.assembler.debug.LineRows;
import dev.opwright.assembler.dialects.gnu.InlineSource;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Instruction;
import dev.opwright.assembler.object.LiteralPool;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.Text;
import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.NoWay;
import dev.opwright.backend.derive.Destination;
import dev.opwright.backend.derive.Immediate;
import dev.opwright.backend.derive.Step;
import dev.opwright.backend.machine.Line;
import dev.opwright.backend.machine.LongJumps;
import dev.opwright.backend.tree.Node;
import dev.opwright.il.Instruction.SourceLine;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.encode.Statement;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Written;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds code to an object. A jump gets all the ways to its label, for the linker to choose from. */
public final class CodeWriter {
  /** A statement's text, with marks for its numbers, and what it matches. */
  private record Template(Text place, Match match) {}

  /** Covers a jump over a pool, its padding, and a branch that grows. */
  private static final int MARGIN = 32;

  private final Processor processor;
  private final LongJumps jumps;
  private final ObjectBuilder out;
  private final Symbols symbols;
  private final Set<String> optionsOff;
  private final Map<String, Template> templates = new HashMap<>();
  private final LineRows rows = new LineRows();
  private final SourcePlaces sourcePlaces = new SourcePlaces();
  private final LiteralPool pool;
  private int places;

  /** How many cells may still come before the pool is out of reach. */
  private long room = Long.MAX_VALUE;

  /** The source line of the last instruction, and of the next. */
  private @Nullable SourceLine current;

  private @Nullable SourceLine pending;

  public CodeWriter(Processor processor, LongJumps jumps, ObjectBuilder out, Symbols symbols) {
    this.processor = processor;
    this.jumps = jumps;
    this.out = out;
    this.symbols = symbols;
    this.pool = new LiteralPool(out);
    this.optionsOff = new HashSet<>(Dialect.GNU.optionsOff(processor));
    // What GNU as only starts without is in the description's prologue.
    processor.description().section("gnu").texts("options_off").forEach(optionsOff::remove);
  }

  /** Writes the lines of one section. A label that is not among them may lie anywhere. */
  public void write(List<Line> lines) {
    var labels = new HashSet<String>();
    for (Line line : lines) {
      if (line instanceof Line.Label(String name)) {
        labels.add(name);
      }
    }
    for (int at = 0; at < lines.size(); at++) {
      Line line = lines.get(at);
      if (line instanceof Line.Transfer transfer) {
        write(transfer, labels.contains(transfer.label()));
      } else {
        write(line, "", null);
      }
      if (!pool.isEmpty()) {
        placePool(lines, at);
      }
    }
  }

  private void write(Line.Transfer transfer, boolean isKnown) {
    List<List<Line>> ways = jumps.ways(transfer, isKnown);
    for (int index = 0; index < ways.size(); index++) {
      Tail.Way way = ways.size() == 1 ? null : new Tail.Way(index, index == ways.size() - 1);
      ways.get(index).forEach(each -> write(each, transfer.label(), way));
    }
  }

  private long mostCells(Line line) {
    return line instanceof Line.Transfer transfer ? jumps.mostCells(transfer) : line.cells();
  }

  /** Places the pool after a line if no later gap in the code is in reach, or the function ends. */
  private void placePool(List<Line> lines, int at) {
    room -= mostCells(lines.get(at));
    boolean isGap = isGap(lines, at);
    long ahead = pool.cells() + MARGIN;
    for (int next = at + 1;
        next < lines.size() && ahead < room && !startsFunction(lines.get(next));
        next++) {
      ahead +=
          mostCells(lines.get(next))
              + (lines.get(next) instanceof Line.Plain(Code.Apply code) && code.pattern().usesPool()
                  ? 4
                  : 0);
      if (ahead < room && (!isGap || isGap(lines, next))) {
        return;
      }
    }
    String past = isGap ? null : jumps.newLabel();
    if (past != null) {
      write(jumps.near(past), "", null);
    }
    pool.place();
    room = Long.MAX_VALUE;
    if (past != null) {
      symbols.label(past);
    }
  }

  /** The end of the section, where the assembler would put them, is seldom in reach. */
  private void placeLiteralsOfAssembly() {
    if (symbols.source() instanceof InlineSource source && source.hasLiterals()) {
      String past = jumps.newLabel();
      write(jumps.near(past), "", null);
      source.placeLiterals();
      symbols.label(past);
    }
  }

  private static boolean startsFunction(Line line) {
    return line instanceof Line.Label(String name) && !name.startsWith(".L");
  }

  /** Whether control never goes on to the next line. */
  private static boolean isGap(List<Line> lines, int at) {
    return at + 1 == lines.size()
        || startsFunction(lines.get(at + 1))
        || lines.get(at) instanceof Line.Transfer transfer && transfer.kind() == Line.Kind.JUMP;
  }

  private void write(Line line, String goal, Tail.@Nullable Way way) {
    switch (line) {
      case Line.Label(String name) -> symbols.label(name);
      case Line.Source(var source) -> pending = source;
      case Line.End(String function) -> {
        symbols.endFunction(function);
        if (current != null) {
          rows.end(out.sections().here());
        }
        current = null;
        pending = null;
      }
      case Line.Plain(Code.Apply code) -> write(code, goal, way);
      case Line.Transfer transfer when transfer.code() == null ->
          jumps
              .ways(transfer, false)
              .getFirst()
              .forEach(each -> write(each, transfer.label(), way));
      case Line.Transfer transfer ->
          write(Objects.requireNonNull(transfer.code()), transfer.label(), way);
    }
  }

  /** Adds debug information for the source lines that the code has been marked with. */
  public void describe() {
    new DwarfWriter(out, processor.description().code(), rows).writeUnit(false);
  }

  private void write(Code.Apply code, String goal, Tail.@Nullable Way way) {
    if (pending != null && !pending.equals(current)) {
      rows.add(
          new LineRows.Row(
              out.sections().here(),
              rows.number(pending.file()),
              pending.line(),
              pending.column(),
              true));
      current = pending;
    }
    List<Step> steps = code.pattern().steps();
    var ends = new String[steps.size()];
    for (int at = 0; at < steps.size(); at++) {
      Step step = steps.get(at);
      String target = goal;
      for (Step.Filler filler : step.slots()) {
        if (filler instanceof Step.Skip(_, int count)) {
          target =
              ends[at + count] = Objects.requireNonNullElseGet(ends[at + count], jumps::newLabel);
        }
      }
      if (step.instruction() == Step.TEXT) {
        symbols.assemble(InlineText.of(step, code, symbols, places++), step.place());
        placeLiteralsOfAssembly();
      } else {
        write(step, code, target, way);
      }
      Optional.ofNullable(ends[at]).ifPresent(symbols::label);
    }
  }

  private void write(Step step, Code.Apply code, String goal, Tail.@Nullable Way way) {
    var statement = new Statement();
    var numbers = new ArrayList<Expression>();
    for (Spelling.Piece piece : step.spelling().pieces()) {
      switch (piece) {
        case Spelling.Text(String text) -> statement.text(text);
        case Spelling.Hole(int slot) ->
            operand(step.slots().get(slot), code, goal, statement, numbers);
      }
    }
    Template template =
        templates.computeIfAbsent(statement.toString(), text -> template(statement, text));
    Expression[] arguments =
        template.match.arguments().stream()
            .map(
                it ->
                    switch (statement.value(it)) {
                      case Expr.Field(int index, _) -> numbers.get(index);
                      case Expr.Unary(_, Expr.Field(int index, _), _) ->
                          new Expression.Infix(
                              Operator.SUBTRACT, Expression.ZERO, numbers.get(index));
                      case Expr other -> new Expression.Literal(((Expr.Const) other).value());
                    })
            .toArray(Expression[]::new);
    Text place = current == null ? template.place : sourcePlaces.at(current, template.place);
    var instruction = new Instruction(place, template.match, arguments, null);
    if (way == null) {
      out.instruction(instruction);
    } else {
      out.instruction(instruction, way);
    }
  }

  private Template template(Statement statement, String text) {
    if (!(statement.match(processor.matcher(), optionsOff) instanceof Match match)) {
      throw new NoWay("`" + text.replace('\ufffc', 'N') + "`, which no template reads");
    }
    return new Template(Text.of("compiled code", text), match);
  }

  private void operand(
      Step.Filler filler,
      Code.Apply code,
      String goal,
      Statement statement,
      List<Expression> numbers) {
    switch (filler) {
      case Step.Text(String text) -> statement.text(text);
      case Step.Register register -> statement.text(register.nameIn(code.results(), code.inputs()));
      case Step.Skip(Destination to, _) ->
          number(to.number(), target(to.spelling(), goal), statement, numbers);
      case Step.Pool(Written.Number written, long reach) -> {
        Node literal = code.immediates()[0];
        int bits = code.pattern().immediates().getFirst().bits();
        Expression value =
            literal.isConstant()
                ? new Expression.Literal(literal.value())
                : symbols.expression(literal.symbol(), literal.symbol().name());
        room = Math.min(room, reach);
        number(
            written,
            pool.entry(DataWriter.NOWHERE, value, bits / processor.description().code().cellBits())
                .address(),
            statement,
            numbers);
      }
      case Step.Label(Destination to) ->
          number(to.number(), target(to.spelling(), goal), statement, numbers);
      case Step.Constant(int index) -> {
        Immediate immediate = code.pattern().immediates().get(index);
        Node literal = code.immediates()[index];
        if (!literal.isConstant()) {
          String name =
              literal.symbol().name().equals(LongJumps.GOAL) ? goal : literal.symbol().name();
          number(
              immediate.number(),
              symbols.expression(immediate.shown(literal.symbol()), name),
              statement,
              numbers);
        } else if (immediate.nameOf(literal.value()) instanceof String name) {
          statement.text(name);
        } else {
          number(
              immediate.number(),
              new Expression.Literal(immediate.shown(literal.value())),
              statement,
              numbers);
        }
      }
    }
  }

  private static void number(
      Written.Number written, Expression value, Statement statement, List<Expression> numbers) {
    statement.text(written.before() + (written.style().signAlways() ? "+" : ""));
    statement.number(new Expr.Field(numbers.size(), 64));
    statement.text(written.after());
    numbers.add(value);
  }

  private Expression target(Destination.Spelling spelling, String goal) {
    Expression value = symbols.use(goal);
    if (spelling.fromHere()) {
      String here = ".Lhere" + places++;
      symbols.label(here);
      value = new Expression.Infix(Operator.SUBTRACT, value, symbols.use(here));
    }
    value = Symbols.plus(value, -spelling.bias());
    return spelling.shift() == 0
        ? value
        : Symbols.apply(Operator.DIVIDE, value, 1L << spelling.shift());
  }
}
