package dev.opwright.backend.emit;

import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.debug.DwarfWriter;
import dev.opwright.assembler.debug.LineRows;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Instruction;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.Text;
import dev.opwright.backend.derive.Destination;
import dev.opwright.backend.derive.Immediate;
import dev.opwright.backend.derive.RegisterSlot;
import dev.opwright.backend.derive.Step;
import dev.opwright.backend.machine.Line;
import dev.opwright.backend.machine.LongJumps;
import dev.opwright.backend.select.Code;
import dev.opwright.backend.select.Selector;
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
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds code to an object. A jump gets all the ways to its label, for the linker to choose from. */
public final class CodeWriter {
  /** A statement's text, with marks for its numbers, and what it matches. */
  private record Template(Text place, Match match) {}

  private final Processor processor;
  private final LongJumps jumps;
  private final ObjectBuilder out;
  private final Symbols symbols;
  private final Set<String> optionsOff;
  private final Map<String, Template> templates = new HashMap<>();
  private final LineRows rows = new LineRows();
  private final SourcePlaces sourcePlaces = new SourcePlaces();
  private int places;

  /** The source line of the last instruction, and of the next. */
  private @Nullable SourceLine current;

  private @Nullable SourceLine pending;

  public CodeWriter(Processor processor, LongJumps jumps, ObjectBuilder out, Symbols symbols) {
    this.processor = processor;
    this.jumps = jumps;
    this.out = out;
    this.symbols = symbols;
    this.optionsOff = Dialect.GNU.optionsOff(processor);
  }

  /** Writes the lines of one section. A label that is not among them may lie anywhere. */
  public void write(List<Line> lines) {
    var labels = new HashSet<String>();
    for (Line line : lines) {
      if (line instanceof Line.Label(String name)) {
        labels.add(name);
      }
    }
    for (Line line : lines) {
      if (!(line instanceof Line.Transfer transfer)) {
        write(line, "", null);
        continue;
      }
      List<List<Line>> ways = jumps.ways(transfer, labels.contains(transfer.label()));
      for (int index = 0; index < ways.size(); index++) {
        Tail.Way way = ways.size() == 1 ? null : new Tail.Way(index, index == ways.size() - 1);
        ways.get(index).forEach(each -> write(each, transfer.label(), way));
      }
    }
  }

  private void write(Line line, String goal, Tail.@Nullable Way way) {
    switch (line) {
      case Line.Label(String name) -> symbols.label(name);
      case Line.Source(var source) -> pending = source;
      case Line.End(String function) -> {
        symbols.endFunction(function);
        rows.end(out.sections().here());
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
    for (Step step : code.pattern().steps()) {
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
        out.instruction(instruction, false);
      } else {
        out.instruction(instruction, way);
      }
    }
  }

  private Template template(Statement statement, String text) {
    if (!(statement.match(processor.matcher(), optionsOff) instanceof Match match)) {
      throw new Selector.NoWay("`" + text.replace('\ufffc', 'N') + "`, which no template reads");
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
      case Step.Input(int index, RegisterSlot slot) ->
          statement.text(slot.nameOf(code.inputs()[index]));
      case Step.Result(RegisterSlot slot) -> statement.text(slot.nameOf(code.result()));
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
