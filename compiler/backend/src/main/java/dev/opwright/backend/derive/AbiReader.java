package dev.opwright.backend.derive;

import dev.opwright.backend.codes.BackendCode;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.model.Section;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads and checks an {@code abi} section. */
final class AbiReader {

  private final Section section;
  private final List<Stmt> eachStep;
  private final List<Diagnostic> mistakes = new ArrayList<>();
  private final List<Expr.Read> registers = new ArrayList<>();
  private final Map<Integer, String> roles = new HashMap<>();

  private AbiReader(Description description) {
    this.section = description.section("abi");
    this.eachStep =
        description.events().hooks().get("step") instanceof Behaviour hook
            ? hook.body()
            : List.of();
  }

  /** Takes a section with at least one key; mistakes are thrown. */
  static Abi read(Description description) {
    return new AbiReader(description).abi();
  }

  private Abi abi() {
    requireKeys();
    int stack = single("stack_pointer");
    int link = single("return_address");
    List<Integer> arguments = numbers("arguments");
    List<Integer> results = numbers("results");
    List<Integer> saved = numbers("saved");
    var temporaries = new ArrayList<>(numbers("temporaries"));
    if (!mistakes.isEmpty()) {
      throw new Refusal(mistakes);
    }
    for (Place place : section.places("clobbers")) {
      if (place.register() instanceof Expr.Read(var file, Expr.Const index)
          && roles.get(registers.indexOf(element(file, (int) index.value())))
              instanceof String role) {
        refuse("clobbers", "`" + place.name() + "` is already in `" + role + "`");
      }
    }
    int bits = registers.get(arguments.getFirst()).width();
    checkSizes(bits);
    int zero = Abi.NONE;
    for (Register file : registers.stream().map(Expr.Read::register).distinct().toList()) {
      temporaries.addAll(section.facts("temporaries").isEmpty() ? unlisted(file) : List.of());
      for (var wired : wired(file).entrySet()) {
        zero = zero == Abi.NONE && wired.getValue() == 0 ? add(file, wired.getKey()) : zero;
      }
    }
    if (!mistakes.isEmpty()) {
      throw new Refusal(mistakes);
    }
    return new Abi(
        registers,
        bits,
        stack,
        link,
        zero,
        arguments,
        results,
        saved,
        temporaries,
        (int) Math.max(bits / 8, section.number("alignment").orElse(0)),
        8 * (int) section.number("int_size").orElse(Math.min(4, bits / 8)));
  }

  private void requireKeys() {
    for (String key : List.of("stack_pointer", "arguments", "results")) {
      if (!section.entries().containsKey(key)) {
        refuse(key, "`abi` lacks the key `" + key + "`");
      }
    }
  }

  private void checkSizes(int bits) {
    if (registers.stream().anyMatch(register -> register.width() != bits)) {
      refuse("arguments", "the registers of `abi` differ in width");
    }
    if (section.number("pointer_size").orElse(bits / 8) != bits / 8) {
      refuse("pointer_size", "a pointer must fill one register: " + bits / 8 + " bytes");
    }
    long intSize = section.number("int_size").orElse(2);
    if (intSize != 2 && intSize != 4 && intSize != 8) {
      refuse("int_size", "`int_size` is 2, 4 or 8 bytes");
    }
    long alignment = section.number("alignment").orElse(1);
    if (Long.bitCount(alignment) != 1 || alignment < 0 || alignment > 256) {
      refuse("alignment", "`alignment` is a power of two, at most 256 bytes");
    }
  }

  /** The elements of a file that have no role, as far as there are numbers for them. */
  private List<Integer> unlisted(Register file) {
    var reserved =
        Stream.concat(section.places("reserved").stream(), section.places("clobbers").stream())
            .map(Place::register)
            .toList();
    var found = new ArrayList<Integer>();
    for (int index = 0; index < file.count() && registers.size() < Abi.LIMIT - 1; index++) {
      Expr.Read element = element(file, index);
      if (!registers.contains(element)
          && !reserved.contains(element)
          && !wired(file).containsKey(index)) {
        found.add(add(file, index));
      }
    }
    return found;
  }

  /** The elements with a fixed value: hardwired, or set again before each instruction. */
  private Map<Integer, Long> wired(Register file) {
    var values = new TreeMap<>(file.hardwired());
    for (Stmt stmt : eachStep) {
      if (stmt instanceof Stmt.Write(var register, Expr.Const index, Expr.Const value)
          && register.equals(file)) {
        values.put((int) index.value(), value.value());
      }
    }
    return values;
  }

  private int single(String key) {
    List<Integer> found = numbers(key);
    if (found.size() > 1) {
      refuse(key, "`" + key + "` takes one register");
    }
    return found.isEmpty() ? Abi.NONE : found.getFirst();
  }

  private List<Integer> numbers(String key) {
    var found = new ArrayList<Integer>();
    for (Place place : section.places(key)) {
      if (!(place.register() instanceof Expr.Read(var file, Expr.Const index))) {
        refuse(key, "`" + place.name() + "` is not a register that can be assigned");
      } else if (registers.size() >= Abi.LIMIT - 1) {
        refuse(key, "the compiler uses at most " + (Abi.LIMIT - 1) + " registers");
        break;
      } else {
        int number = add(file, (int) index.value());
        String other = roles.put(number, key);
        if (other != null && !(other.equals("arguments") && key.equals("results"))) {
          refuse(key, "`" + place.name() + "` is already in `" + other + "`");
        } else if (section.places("reserved").stream()
            .anyMatch(it -> registers.get(number).equals(it.register()))) {
          refuse(key, "`" + place.name() + "` is also reserved");
        }
        found.add(number);
      }
    }
    return found;
  }

  private int add(Register file, int index) {
    if (!registers.contains(element(file, index))) {
      registers.add(element(file, index));
    }
    return registers.indexOf(element(file, index));
  }

  static Expr.Read element(Register file, int index) {
    return new Expr.Read(file, Exprs.constant(file.indexBits(), index));
  }

  private void refuse(String key, String message) {
    Section.Entry entry =
        section.entries().getOrDefault(key, section.entries().values().iterator().next());
    mistakes.add(Diagnostic.at(BackendCode.BAD_ABI, entry.span(), message));
  }
}
