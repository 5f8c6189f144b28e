package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.FloatOperation;
import dev.opwright.isa.behaviour.FloatOperation.Kind;
import dev.opwright.isa.behaviour.FloatOperation.Part;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.ieee.FloatFormat;
import dev.opwright.isa.ieee.IntegerFormat;
import dev.opwright.isa.ieee.NumberFormat;
import dev.opwright.isa.ieee.Rounding;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.wide.Wide;
import dev.opwright.readers.vadl.parse.Def;
import dev.opwright.readers.vadl.parse.Ex;
import dev.opwright.readers.vadl.typing.Namespace.Symbol;
import dev.opwright.readers.vadl.typing.Val.Vec;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The functions of the namespace {@code VADL} that take float types, and the flags they raise. */
public final class FloatFunctions {
  /** In the order of their bits. */
  private static final List<String> FLAGS =
      List.of("inexact", "underflow", "overflow", "div_by_zero", "invalid");

  private static final Map<Integer, Integer> EXPONENT_BITS = Map.of(16, 5, 32, 8, 64, 11, 128, 15);
  private static final Map<String, Kind> OPERATIONS = new HashMap<>();
  private static final Set<String> TESTS =
      Set.of("fisneg", "fisinf", "fiszero", "fisdenorm", "fissnan", "fisqnan");

  static {
    for (Kind kind : Kind.values()) {
      if (kind != Kind.CONVERT && kind != Kind.FUSED_MULTIPLY_ADD) {
        OPERATIONS.put(kind.spelling, kind);
      }
    }
    List.of("fmadd", "fmsub", "fnmadd", "fnmsub")
        .forEach(it -> OPERATIONS.put(it, Kind.FUSED_MULTIPLY_ADD));
    List.of("fcvt", "fcvtsf", "fcvtuf", "fcvtfs", "fcvtfu")
        .forEach(it -> OPERATIONS.put(it, Kind.CONVERT));
    List.of("fmin", "fmax").forEach(it -> OPERATIONS.put(it, Kind.EQUAL));
  }

  /** A declared type, and the NaN that operations on it give. */
  private record FloatType(FloatFormat format, BigInteger nan) {}

  private final Typer typer;
  private final Namespace isa;

  FloatFunctions(Typer typer, Namespace isa) {
    this.typer = typer;
    this.isa = isa;
  }

  static boolean has(String name) {
    return TESTS.contains(name) || OPERATIONS.containsKey(plain(name));
  }

  /** Without the {@code s} that asks for a status. */
  private static String plain(String name) {
    return OPERATIONS.containsKey(name) ? name : name.replaceFirst("s$", "");
  }

  /** A float type is also the type of its bits. */
  Val define(Symbol symbol) {
    return new Val.OfType(DataType.bits(typeOf(symbol).format.width()));
  }

  private FloatType typeOf(Symbol symbol) {
    var given = new HashMap<String, Ex>();
    symbol.annotations.forEach(
        it -> Optional.ofNullable(it.value()).ifPresent(value -> given.put(it.name(), value)));
    Frame frame = Frame.of(symbol.home);
    FloatFormat format;
    if (given.get("IEEE") instanceof Ex size
        && !given.containsKey("exponent")
        && !given.containsKey("fraction")) {
      int bits = within(size, 1, Type.MAX_WIDTH, frame);
      if (!(EXPONENT_BITS.get(bits) instanceof Integer exponent)) {
        throw IsaCode.WIDTH.refusal(
            size.span(),
            "IEEE has no format of " + bits + " bits here",
            "use 16, 32, 64 or 128, or give [exponent : N] and [fraction : N]");
      }
      format = new FloatFormat(exponent, bits - 1 - exponent);
    } else if (given.get("exponent") instanceof Ex upper
        && given.get("fraction") instanceof Ex lower
        && !given.containsKey("IEEE")) {
      int exponent = within(upper, 2, FloatFormat.MAX_EXPONENT_BITS, frame);
      format = new FloatFormat(exponent, within(lower, 1, Type.MAX_WIDTH - 1 - exponent, frame));
    } else {
      throw IsaCode.MISSING.refusal(
          symbol.span(),
          "a float type needs one format",
          "give it [IEEE : 32], or [exponent : 8] and [fraction : 7]");
    }
    return new FloatType(
        format,
        given.get("canonical qNaN") instanceof Ex nan
            ? typer.casts.integer(
                typer.casts.fit(
                    typer.evaluator.value(nan, frame), DataType.bits(format.width()), nan.span()),
                nan.span())
            : format.defaultNan());
  }

  private int within(Ex term, int least, int most, Frame frame) {
    return typer.casts.within(
        typer.evaluator.value(term, frame), least, most, "width", term.span());
  }

  private FloatType named(Ex term, Frame frame) {
    if (term instanceof Ex.Name name
        && frame.home.find(name.path()) instanceof Symbol symbol
        && symbol.def instanceof Def.FloatType) {
      typer.valueOf(symbol, term.span());
      return typeOf(symbol);
    }
    throw IsaCode.MISUSE.refusal(
        term.span(), "this is no float type", "declare one with `float-type`");
  }

  Val call(String called, Ex.Apply term, Frame frame) {
    String name = plain(called);
    Span span = term.span();
    List<Ex> types = term.cells() instanceof Ex.Tuple given ? given.items() : List.of();
    boolean hasTarget = name.equals("fcvt") || name.startsWith("fcvtf");
    if (types.size() != (hasTarget ? 2 : 1)) {
      throw IsaCode.MISUSE.refusal(
          span,
          "`" + called + "` needs its types",
          "write VADL::%s<%s>(...)".formatted(called, hasTarget ? "From, To" : "Type"));
    }
    FloatType type = named(types.getFirst(), frame);
    List<Val> arguments = typer.evaluator.arguments(term, frame);
    Kind kind = OPERATIONS.get(name);
    BuiltinFunctions.checkCount(
        kind == null ? 1 : kind.arity + (kind.rounds() ? 1 : 0), arguments.size(), span);
    if (kind == null) {
      return Arithmetic.truth(
          test(called, type.format, bits(arguments.getFirst(), type.format, span)));
    }
    NumberFormat from = type.format;
    NumberFormat to = kind.compares() ? new IntegerFormat(1, false) : from;
    if (name.equals("fcvt")) {
      type = named(types.getLast(), frame);
      to = type.format;
    } else if (hasTarget) {
      Val target = typer.evaluator.evaluate(types.getLast(), frame);
      int width =
          target instanceof Val.OfType(DataType own) && own.width() > 0
              ? own.width()
              : within(types.getLast(), 1, Type.MAX_WIDTH, frame);
      to = new IntegerFormat(width, name.equals("fcvtfs"));
    } else if (kind == Kind.CONVERT) {
      from =
          new IntegerFormat(
              typer.casts.vector(arguments.getFirst(), span).type().width(), name.equals("fcvtsf"));
    }
    var operands = new ArrayList<Wide>();
    for (Val argument : arguments) {
      boolean isMode = operands.size() == kind.arity;
      operands.add(
          isMode
              ? typer.casts.bits(argument, DataType.bits(Rounding.WIDTH), span)
              : bits(argument, from, span));
    }
    if (kind == Kind.FUSED_MULTIPLY_ADD) {
      operands.set(0, negatedIf(name.startsWith("fn"), operands.getFirst()));
      operands.set(2, negatedIf(name.equals("fmsub") || name.equals("fnmadd"), operands.get(2)));
    }
    Wide flags = Wide.call(new FloatOperation(kind, from, to, Part.FLAGS), operands);
    Vec value =
        name.equals("fmin") || name.equals("fmax")
            ? canonical(type, extreme(type.format, operands, name.equals("fmax")))
            : result(type, new FloatOperation(kind, from, to, Part.VALUE), operands);
    if (name.equals(called)) {
      typer.trace().signal(flags);
      return value;
    }
    var status = new TreeMap<String, Val>();
    FLAGS.forEach(flag -> status.put(flag, Arithmetic.truth(flags.slice(FLAGS.indexOf(flag), 1))));
    return new Val.WithStatus(value, new Val.Members(status));
  }

  private Wide bits(Val value, NumberFormat format, Span span) {
    return typer.casts.bits(value, DataType.bits(format.width()), span);
  }

  private static Wide negatedIf(boolean negates, Wide bits) {
    return negates ? bits.sign().not().above(bits.slice(0, bits.width() - 1)) : bits;
  }

  private Vec result(FloatType type, FloatOperation operation, List<Wide> operands) {
    Wide value = Wide.call(operation, operands);
    if (!(operation.to() instanceof IntegerFormat(int width, boolean signed))) {
      return canonical(type, value);
    }
    return operation.kind().compares()
        ? new Vec(value, DataType.BOOL)
        : new Vec(
            value, DataType.of(signed ? DataType.Kind.SIGNED : DataType.Kind.UNSIGNED, width));
  }

  private Vec canonical(FloatType type, Wide value) {
    boolean isDefault = type.nan.equals(type.format.defaultNan());
    Wide nan = Wide.constant(typer.graph, value.width(), type.nan);
    return new Vec(
        isDefault ? value : isNan(type.format, value).select(nan, value),
        DataType.bits(value.width()));
  }

  /** A number wins over a NaN, and -0 is less than +0. */
  private Wide extreme(FloatFormat format, List<Wide> operands, boolean larger) {
    Wide a = operands.getFirst();
    Wide b = operands.getLast();
    Wide less =
        Wide.call(
                new FloatOperation(Kind.LESS, format, new IntegerFormat(1, false), Part.VALUE),
                operands)
            .or(a.sign().and(b.sign().not()));
    Wide nan = Wide.constant(typer.graph, a.width(), format.defaultNan());
    return isNan(format, a)
        .select(
            isNan(format, b).select(nan, b),
            isNan(format, b).or(larger ? less.not() : less).select(a, b));
  }

  private Wide isNan(FloatFormat format, Wide bits) {
    int width = format.width() - 1;
    return Wide.constant(typer.graph, width, format.infinity()).less(bits.slice(0, width), false);
  }

  private Wide test(String name, FloatFormat format, Wide bits) {
    Wide exponent = bits.slice(format.fractionBits(), format.exponentBits());
    Wide noFraction = bits.slice(0, format.fractionBits()).isZero();
    Wide quiet = bits.slice(format.fractionBits() - 1, 1);
    return switch (name) {
      case "fisneg" -> bits.sign();
      case "fisinf" -> exponent.not().isZero().and(noFraction);
      case "fiszero" -> exponent.isZero().and(noFraction);
      case "fisdenorm" -> exponent.isZero().and(noFraction.not());
      default -> isNan(format, bits).and(name.equals("fisqnan") ? quiet : quiet.not());
    };
  }

  /** Ends an instruction: writes what it has signalled to the fields that are marked as flags. */
  public void writeFlags() {
    typer
        .trace()
        .onSignals(
            flags -> {
              for (Namespace part : isa.lineage()) {
                for (Symbol symbol : part.symbols()) {
                  symbol.annotations.stream()
                      .filter(it -> it.name().contains("fe flag "))
                      .forEach(note -> writeFlag(symbol, note, flags));
                }
              }
            });
  }

  private void writeFlag(Symbol register, Def.Annotation note, Wide flags) {
    if (typer.valueOf(register, note.span()) instanceof Val.Located place
        && place.type().format() instanceof Fields format
        && note.value() instanceof Ex.Name name) {
      for (Fields.Field field : format.fields()) {
        if (field.name().text().equals(name.text()) && field.type().width() == 1) {
          Location bit = place.location().slice(field.runs().getFirst().low(), 1);
          Wide raised =
              flags.slice(
                  FLAGS.indexOf(note.name().substring(note.name().lastIndexOf(' ') + 1)), 1);
          Wide value =
              note.name().startsWith("sticky") ? raised.or(bit.read(typer.trace())) : raised;
          bit.writer().write(typer.trace(), note.span(), 0, value);
          return;
        }
      }
    }
    throw IsaCode.MISUSE.refusal(
        note.span(),
        "a flag must be a field of one bit in this register's format",
        "name such a field");
  }
}
