package dev.opwright.il;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.il.Instruction.Alloc;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.Blit;
import dev.opwright.il.Instruction.Call;
import dev.opwright.il.Instruction.Compare;
import dev.opwright.il.Instruction.Load;
import dev.opwright.il.Instruction.SourceLine;
import dev.opwright.il.Instruction.Store;
import dev.opwright.il.Instruction.UnaryOp;
import dev.opwright.il.Instruction.VaArg;
import dev.opwright.il.Instruction.VaStart;
import dev.opwright.il.Value.Const;
import dev.opwright.il.Value.Global;
import dev.opwright.il.Value.Temp;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a program as text that QBE reads, and that reads back to the same text. */
public final class Printer {
  /** Starts the comment that gives a pointer width other than 64. */
  public static final String POINTER_MARK = "# pointer-bits:";

  /** Starts the comment that gives a byte order other than little-endian. */
  public static final String ORDER_MARK = "# byte-order:";

  /** The comment after a volatile load or store. */
  public static final String VOLATILE_MARK = "# volatile";

  /** Leaves room for a suffix within QBE's limit on names. */
  private static final int MAX_HINT = 60;

  private final Type pointer;
  private final StringBuilder types = new StringBuilder();
  private final StringBuilder out = new StringBuilder();
  private final Map<Aggregate, String> typeNames = new HashMap<>();
  private final Names takenTypeNames = new Names();
  private final List<String> labels = new ArrayList<>();
  private Names takenTempNames = new Names();
  private @Nullable String[] tempNames = {};

  private Printer(Type pointer) {
    this.pointer = pointer;
  }

  public static String print(Program program) {
    var printer = new Printer(program.pointerType());
    for (Definition definition : program.definitions()) {
      switch (definition) {
        case Data data -> printer.data(data);
        case Function function -> printer.function(function);
        case Alias alias -> printer.alias(alias);
        case InlineAssembly assembly -> printer.assembly(assembly);
      }
    }
    int bits = program.pointerBits();
    return (bits == 64 ? "" : POINTER_MARK + " " + bits + "\n")
        + (program.order() == ByteOrder.BIG_ENDIAN ? ORDER_MARK + " big\n" : "")
        + printer.types
        + printer.out;
  }

  /** The instruction's name in the text. */
  public static String mnemonic(Instruction instruction) {
    return switch (instruction) {
      case UnaryOp unary -> spell(unary.op());
      case BinaryOp binary -> spell(binary.op());
      case Compare compare -> "c" + spell(compare.relation()) + spell(compare.type());
      case Load(Temp result, Scalar scalar, boolean signed, _, _) -> {
        boolean widens = scalar.carrier() == Type.W && scalar.size() * 8 < result.type().bits();
        yield "load" + (widens ? (signed ? "s" : "u") : "") + spell(scalar);
      }
      case Store store -> "store" + spell(store.scalar());
      case Alloc alloc -> "alloc" + alloc.alignment();
      case Blit _ -> "blit";
      case Call _ -> "call";
      case VaStart _ -> "vastart";
      case VaArg _ -> "vaarg";
      case SourceLine _ -> "dbgloc";
    };
  }

  /** How a type or an operation is written. */
  public static String spell(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private void data(Data data) {
    linkage(data.linkage());
    out.append("data ").append(symbol(data.name())).append(" = ");
    if (data.alignment() != Data.DEFAULT_ALIGNMENT) {
      out.append("align ").append(data.alignment()).append(' ');
    }
    var items = new StringJoiner(", ", "{ ", " }\n");
    for (Data.Item item : data.items()) {
      items.add(
          switch (item) {
            case Data.Constant(Scalar scalar, long bits) ->
                spell(scalar) + " " + constant(bits, scalar.carrier());
            case Data.Address(Scalar scalar, String name, long offset) ->
                spell(scalar) + " " + symbol(name) + (offset == 0 ? "" : " + " + offset);
            case Data.Text text -> "b " + quote(text.bytes());
            case Data.Zeros(long size) -> "z " + size;
          });
    }
    out.append(items);
  }

  private void alias(Alias alias) {
    linkage(alias.linkage());
    out.append("alias ").append(symbol(alias.name()));
    out.append(alias.target() instanceof String target ? " = " + symbol(target) : "").append('\n');
  }

  private void assembly(InlineAssembly code) {
    linkage(code.linkage());
    out.append("asm ")
        .append(symbol(code.name()))
        .append(" = ")
        .append(quote(code.template().getBytes(UTF_8)));
    for (List<String> part : List.of(code.outputs(), code.inputs(), code.clobbers())) {
      out.append(
          part.stream()
              .map(it -> quote(it.getBytes(UTF_8)))
              .collect(Collectors.joining(", ", " (", ")")));
    }
    out.append('\n');
  }

  private void linkage(Linkage linkage) {
    out.append(linkage.exported() ? "export " : "");
    out.append(linkage.thread() ? "thread " : "");
    out.append(linkage.common() ? "common " : "");
    for (Linkage.Attribute attribute : Linkage.Attribute.values()) {
      out.append(linkage.is(attribute) ? spell(attribute) + " " : "");
    }
    out.append(linkage.alignment() > 1 ? "align " + linkage.alignment() + " " : "");
    out.append(linkage.section().isEmpty() ? "" : "section ");
    for (String part : linkage.section()) {
      out.append(quote(part.getBytes(UTF_8))).append(' ');
    }
  }

  private void function(Function function) {
    takenTempNames = new Names();
    tempNames = new String[function.tempCount()];
    labels.clear();
    var takenLabels = new Names();
    String file = "";
    for (Block block : function.blocks()) {
      labels.add("@" + takenLabels.claim(usable(block.label(), "b")));
      for (Instruction instruction : block.body()) {
        if (file.isEmpty() && instruction instanceof SourceLine line) {
          file = line.file();
        }
      }
    }
    out.append(file.isEmpty() ? "\n" : "\ndbgfile " + quote(file.getBytes(UTF_8)) + "\n");
    linkage(function.linkage());
    AbiType returns = function.returns();
    out.append("function ").append(returns == null ? "" : type(returns) + " ");
    var parameters = new StringJoiner(", ", "(", ") {\n");
    for (Function.Parameter parameter : function.parameters()) {
      parameters.add(type(parameter.type()) + " " + temp(parameter.temp()));
    }
    if (function.variadic()) {
      parameters.add("...");
    }
    out.append(symbol(function.name())).append(parameters);
    for (int index = 0; index < labels.size(); index++) {
      Block block = function.blocks().get(index);
      out.append(labels.get(index)).append('\n');
      block.phis().forEach(this::phi);
      block.body().forEach(this::instruction);
      jump(block.jump(), index + 1, returns == null ? Type.W : returns.carrier(pointer));
    }
    out.append("}\n");
  }

  private void phi(Phi phi) {
    Type type = phi.result().type();
    out.append('\t').append(temp(phi.result())).append(" =").append(spell(type));
    var inputs = new StringJoiner(", ", " phi ", "\n");
    for (Phi.Input input : phi.inputs()) {
      inputs.add(labels.get(input.block()) + " " + value(input.value(), type));
    }
    out.append(inputs);
  }

  private void instruction(Instruction instruction) {
    out.append('\t');
    Temp result = instruction.result();
    if (result != null) {
      AbiType passed =
          instruction instanceof Call call
              ? call.returns()
              : instruction instanceof VaArg next ? next.type() : null;
      out.append(temp(result)).append(" =");
      out.append(type(passed == null ? result.type() : passed)).append(' ');
    }
    // QBE has no smaller alignment.
    boolean forQbe =
        pointer == Type.L && instruction instanceof Alloc alloc && alloc.alignment() < 4;
    out.append(forQbe ? "alloc4" : mnemonic(instruction)).append(' ');
    if (instruction instanceof Call call) {
      call(call);
    } else if (instruction instanceof SourceLine(_, int line, int column)) {
      out.append(line).append(column == 0 ? "" : ", " + column);
    } else {
      List<Value> operands = instruction.operands();
      // A count wraps anyway, but QBE hands it as written to an assembler that may refuse it.
      if (instruction instanceof BinaryOp(Temp target, Binary op, Value left, Const(long count))
          && op.isShift()) {
        operands = List.of(left, Value.of(count & (target.type().bits() - 1)));
      }
      for (int i = 0; i < operands.size(); i++) {
        out.append(i == 0 ? "" : ", ");
        out.append(value(operands.get(i), instruction.operandType(i, pointer)));
      }
      out.append(instruction instanceof Blit blit ? ", " + blit.size() : "");
    }
    out.append(instruction.isVolatile() ? " " + VOLATILE_MARK + "\n" : "\n");
  }

  private void call(Call call) {
    out.append(value(call.callee(), pointer));
    var arguments = new ArrayList<String>();
    for (Instruction.Argument argument : call.arguments()) {
      AbiType type = argument.type();
      arguments.add(type(type) + " " + value(argument.value(), type.carrier(pointer)));
    }
    if (call.variadicFrom() != Call.FIXED) {
      arguments.add(call.variadicFrom(), "...");
    }
    out.append('(').append(String.join(", ", arguments)).append(')');
  }

  private void jump(Jump jump, int next, Type returned) {
    out.append(
        switch (jump) {
          case Jump.Goto(int target) -> target == next ? "" : "\tjmp " + labels.get(target) + "\n";
          case Jump.Branch(Value condition, int ifTrue, int ifFalse) ->
              "\tjnz "
                  + String.join(
                      ", ", value(condition, Type.W), labels.get(ifTrue), labels.get(ifFalse))
                  + "\n";
          case Jump.Table(Value index, List<Integer> entries) ->
              entries.stream()
                  .map(labels::get)
                  .collect(Collectors.joining(", ", "\tjtab " + value(index, Type.W) + ", ", "\n"));
          case Jump.Return exit -> {
            Value value = exit.value();
            yield value == null ? "\tret\n" : "\tret " + value(value, returned) + "\n";
          }
          case Jump.Halt _ -> "\thlt\n";
        });
  }

  private String value(Value value, Type type) {
    return switch (value) {
      case Temp temp -> temp(temp);
      case Const(long bits) -> constant(bits, type);
      case Global(String name, boolean thread, boolean extern) ->
          (extern ? "extern " : "") + (thread ? "thread " : "") + symbol(name);
    };
  }

  private String temp(Temp temp) {
    String name = tempNames[temp.id()];
    if (name == null) {
      name = "%" + takenTempNames.claim(usable(temp.name(), "t"));
      tempNames[temp.id()] = name;
    }
    return name;
  }

  private String type(AbiType type) {
    return type instanceof Aggregate aggregate ? declare(aggregate) : spell((Enum<?>) type);
  }

  /** The name of an aggregate, which is declared at its first use. */
  private String declare(Aggregate type) {
    String known = typeNames.get(type);
    if (known != null) {
      return known;
    }
    var variants = new StringJoiner(" ");
    for (List<Aggregate.Field> variant : type.variants()) {
      var fields = new StringJoiner(", ", "{ ", " }");
      for (Aggregate.Field field : variant) {
        String element =
            switch (field.element()) {
              case Scalar scalar -> spell(scalar);
              case Aggregate.Nested(Aggregate inner) -> declare(inner);
            };
        fields.add(element + (field.count() == 1 ? "" : " " + field.count()));
      }
      variants.add(fields.toString());
    }
    String name = ":" + takenTypeNames.claim(usable(type.name(), "type"));
    typeNames.put(type, name);
    types.append("type ").append(name).append(" = align ").append(type.alignment()).append(' ');
    types.append(
        switch (type.variants().size()) {
          case 0 ->
              type.members().stream()
                  .map(it -> ", " + spell(it.scalar()) + " " + it.offset())
                  .collect(Collectors.joining("", "{ " + type.size(), " }\n"));
          case 1 -> variants + "\n";
          default -> "{ " + variants + " }\n";
        });
    return name;
  }

  private static String usable(String hint, String otherwise) {
    return hint.length() <= MAX_HINT && Names.isPlain(hint) ? hint : otherwise;
  }

  private static String constant(long bits, Type type) {
    if (!type.isFloat() || !Double.isFinite(Floats.value(type, bits))) {
      return Long.toString(bits);
    }
    return type == Type.S
        ? "s_" + Float.intBitsToFloat((int) bits)
        : "d_" + Double.longBitsToDouble(bits);
  }

  private static String symbol(String name) {
    return "$" + (Names.isPlain(name) ? name : quote(name.getBytes(UTF_8)));
  }

  private static String quote(byte[] bytes) {
    var text = new StringBuilder("\"");
    for (byte b : bytes) {
      if (b >= ' ' && b <= '~' && b != '"' && b != '\\') {
        text.append((char) b);
      } else {
        text.append('\\').append(b >> 6 & 3).append(b >> 3 & 7).append(b & 7);
      }
    }
    return text.append('"').toString();
  }
}
