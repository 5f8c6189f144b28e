package dev.opwright.generator.llvm;

import dev.opwright.backend.derive.Abi;
import dev.opwright.generator.text.Identifiers;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.state.Register;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The registers' records, and the TableGen that defines them with their classes. */
final class Registers {
  private final Map<Expr.Read, String> names = new LinkedHashMap<>();
  private final String counter;

  Registers(Description description, Identifiers scope) {
    counter =
        TableGen.unique(scope, Identifiers.constant(description.state().counter().name(), "PC"));
    for (Register register : description.state().registers()) {
      if (isListed(register) && register.isFirstLimb()) {
        String stem = Identifiers.constant(register.declaredName(), "R");
        for (int at = 0; at < register.count(); at++) {
          names.put(
              element(register, at), TableGen.unique(scope, register.isFile() ? stem + at : stem));
        }
      }
    }
  }

  /** Whether LLVM knows a register. To use any other is a side effect. */
  static boolean isListed(Register register) {
    return register.kind() == Register.Kind.VISIBLE || register.kind() == Register.Kind.HIDDEN;
  }

  static Expr.Read element(Register register, long index) {
    return new Expr.Read(register, Exprs.constant(register.indexBits(), index));
  }

  static long indexOf(Expr.Read element) {
    return ((Expr.Const) element.index()).value();
  }

  /** The limbs of a wide register share its name. */
  String nameOf(Expr.Read element) {
    if (names.get(element) instanceof String name) {
      return name;
    }
    return names.entrySet().stream()
        .filter(
            it ->
                it.getKey().register().declaredName().equals(element.register().declaredName())
                    && indexOf(it.getKey()) == indexOf(element))
        .findFirst()
        .orElseThrow()
        .getValue();
  }

  /** The register at a location of the back end; null unless that is a whole one. */
  @Nullable String nameOf(Abi abi, int location) {
    if (location < 0 || location >= abi.units().size()) {
      return null;
    }
    Expr.Read element = abi.units().get(location).element();
    return abi.units().get(location).width() == element.register().declaredWidth()
        ? names.get(element)
        : null;
  }

  /** The {@code abi} says which registers hold floats. */
  String tableGen(LlvmTarget target, @Nullable Abi abi) {
    List<LlvmOperand> classes = target.operands().stream().filter(LlvmOperand::isRegister).toList();
    var written = new HashMap<String, String>();
    for (LlvmOperand operand : classes) {
      operand
          .registers()
          .forEach(
              (bits, element) -> {
                if (operand.operand().nameOf(bits) instanceof String name) {
                  written.putIfAbsent(nameOf(element), name);
                }
              });
    }
    var out = new StringBuilder();
    String line = "def %s : %sReg<%s, %s>%s\n";
    names.forEach(
        (element, name) -> {
          long index = indexOf(element);
          String text = written.getOrDefault(name, name.toLowerCase(Locale.ROOT));
          boolean constant = element.register().hardwired().containsKey((int) index);
          String body = constant ? " { let isConstant = true; }" : ";";
          out.append(line.formatted(name, target.name(), index, TableGen.string(text), body));
        });
    String pc = TableGen.string(counter.toLowerCase(Locale.ROOT));
    out.append(line.formatted(counter, target.name(), 0, pc, ";")).append('\n');
    for (LlvmOperand operand : classes) {
      int width = operand.registers().firstEntry().getValue().register().declaredWidth();
      List<String> members = operand.registers().values().stream().map(this::nameOf).toList();
      List<Integer> floats =
          abi != null
                  && abi.floats().homes().stream().anyMatch(it -> members.contains(nameOf(abi, it)))
              ? abi.floats().sizes().reversed()
              : List.of();
      out.append(registerClass(target, operand.registerClass(), width, floats, members));
    }
    int width = target.description().state().counter().width();
    // TableGen insists on some class that can be allocated.
    return out.append(classes.isEmpty() ? "" : "let isAllocatable = false in\n")
        .append(registerClass(target, "ProgramCounter", width, List.of(), List.of(counter)))
        .toString();
  }

  /** A class of integers, or else of floats that have these sizes. */
  static String registerClass(
      LlvmTarget target, String name, int width, List<Integer> floats, List<String> members) {
    int size = TableGen.rounded(width);
    return "def %s : RegisterClass<\"%s\", [%s], %s, (add\n%s)> {\n  let Size = %s;\n}\n"
        .formatted(
            name,
            target.name(),
            floats.isEmpty()
                ? (size <= 128 ? "i" + size : "untyped")
                : floats.stream().map(it -> "f" + it).collect(Collectors.joining(", ")),
            size,
            TableGen.wrapped(members),
            size);
  }
}
