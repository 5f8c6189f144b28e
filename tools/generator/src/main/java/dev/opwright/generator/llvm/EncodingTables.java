package dev.opwright.generator.llvm;

import dev.opwright.assembler.elf.RelocationKind;
import dev.opwright.assembler.elf.RelocationKinds;
import dev.opwright.generator.text.GeneratorCode;
import dev.opwright.generator.text.Identifiers;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.inverse.Inverse;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.NumberStyle;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;

/** The C++ tables of operands, instructions and fixups, whose rows {@code BaseInfo.h} explains. */
record EncodingTables(LlvmTarget target, CppTables cpp) {
  /** LLVM's room for a target's own kinds of fixup. */
  private static final int MAX_FIXUPS = 128;

  /** The words of an instruction are tried one by one, if no more of its bits are open. */
  private static final int MAX_OPEN_BITS = 12;

  void write(List<PatternLeaves.Constant> constants) {
    cpp.export("OperandDesc", "Operands", target.operands().stream().map(this::operand).toList());
    cpp.export("ConstantDesc", "PatternConstants", constants.stream().map(this::constant).toList());
    cpp.export("FormDesc", "Forms", target.instructions().stream().map(this::form).toList());
    cpp.export(
        "uint16_t", "DecodingOrder", target.decodingOrder().stream().map(String::valueOf).toList());
    List<RelocationKind> relocations =
        new RelocationKinds(target.description())
            .all().stream()
                .filter(it -> !it.perThread() && !it.throughTable() && it.minus() == 0)
                .toList();
    cpp.export("FixupDesc", "Fixups", fixups(relocations));
    cpp.export("DataRelocation", "DataRelocations", dataRelocations(relocations));
  }

  private String operand(LlvmOperand own) {
    Operand operand = own.operand();
    var names = new ArrayList<String>();
    for (Written way : operand.written()) {
      if (way instanceof Written.Names(var byBits)) {
        byBits.forEach(
            (bits, name) ->
                names.add(
                    CppTables.row(
                        cpp.string(name), cpp.number(bits), name.equals(operand.nameOf(bits)))));
      } else if (way instanceof Written.Members members) {
        names.addAll(members(members));
      }
    }
    var numbers = new ArrayList<String>();
    own.texts().forEach((way, codec) -> numbers.add(number(own, way, codec)));
    var registers = new ArrayList<String>();
    for (long bits = 0; own.isRegister() && bits <= own.registers().lastKey(); bits++) {
      boolean legal = own.registers().containsKey(bits);
      registers.add(legal ? own.literal(bits, target.registers()) : "NoRegister");
    }
    // A selection DAG extends every constant by its sign, whatever the operand's.
    Type held = own.held().type();
    boolean wraps = held.width() >= target.description().code().addressBits();
    return CppTables.row(
        cpp.string(operand.name()),
        operand.width(),
        own.isRelative(),
        cpp.condition("isLegal" + own.name(), operand.condition()),
        codec(own, "Value", own.held(), wraps),
        cpp.array("MCPhysReg", own.name() + "Registers", registers),
        cpp.array("OperandName", own.name() + "Names", names),
        cpp.array("NumberSyntax", own.name() + "Numbers", numbers),
        cpp.string(operand.members() instanceof Written.Members list ? list.joint() : ""));
  }

  private String constant(PatternLeaves.Constant constant) {
    LlvmOperand operand = constant.operand();
    return CppTables.row(
        operand.constant(),
        codec(operand, "Constant", constant.value(), true),
        cpp.condition("takes" + operand.name() + "Constant", constant.condition()));
  }

  /** A list's names, and then each range as one more name. */
  private List<String> members(Written.Members members) {
    var rows = new ArrayList<String>();
    members
        .printed()
        .forEach(
            (bit, name) -> rows.add(CppTables.row(cpp.string(name), cpp.number(1L << bit), true)));
    var read = new TreeMap<>(members.read());
    read.forEach(
        (first, from) -> {
          rows.add(CppTables.row(cpp.string(first), cpp.number(1L << from), false));
          read.forEach(
              (last, to) -> {
                long bits = members.range(from, to);
                if (bits != 0) {
                  rows.add(CppTables.row(cpp.string(first + "-" + last), cpp.number(bits), false));
                }
              });
        });
    return rows;
  }

  private String number(LlvmOperand operand, Written.Number way, Codec codec) {
    NumberStyle style = way.style();
    String letter =
        switch (style.notation()) {
          case DECIMAL -> "'d'";
          case HEX -> "'x'";
          case UPPER_HEX -> "'X'";
          case OCTAL -> "'o'";
          case BINARY -> "'b'";
          case FLOAT -> "'f'";
          case SINGLE_FLOAT, CHARACTER, CHARACTERS ->
              throw GeneratorCode.NOT_FOR_LLVM.refusal(
                  "`gen llvm` cannot print the operand `%s`".formatted(operand.operand().name()),
                  "write it as an integer or a double");
        };
    Written.Distance distance = way.distance();
    return CppTables.row(
        cpp.string(way.before()),
        cpp.string(way.after()),
        codec(operand, "Text", codec, false),
        letter,
        style.signAlways(),
        cpp.string(style.mark()),
        style.digits(),
        distance == null ? 0 : distance.bias(),
        distance == null ? 0 : distance.shift());
  }

  private String codec(LlvmOperand operand, String role, Codec codec, boolean wraps) {
    String name = operand.name() + role;
    Inverse inverse = codec.inverse();
    Expr encoder = inverse.formula();
    List<Long> table = encoder == null ? codec.table(operand.operand().width()) : List.of();
    return CppTables.row(
        codec.type().width(),
        codec.type().isSigned(),
        wraps || inverse.isRelative() || codec.type().sign() == Type.Sign.EITHER,
        cpp.function("decode" + name, codec.decode()),
        encoder == null ? "nullptr" : cpp.function("encode" + name, encoder),
        encoder == null ? cpp.function("baseOf" + name, inverse.base()) : "nullptr",
        cpp.array("uint32_t", name + "Table", table.stream().map(String::valueOf).toList()));
  }

  private String form(LlvmInstruction instruction) {
    Form form = instruction.form();
    String name = Identifiers.capitalised(instruction.name());
    var runs = new ArrayList<String>();
    for (int slot = 0; slot < form.operandCount(); slot++) {
      for (LlvmInstruction.Run run : instruction.runs(slot)) {
        runs.add(CppTables.row(slot, run.low(), run.wordLow(), run.width()));
      }
    }
    Expr computed = Exprs.constant(Long.SIZE, 0);
    long computedMask = 0;
    for (var entry : new TreeMap<>(form.stored().computed()).entrySet()) {
      int bit = instruction.wordBit(entry.getKey());
      Expr wide = Exprs.resize(entry.getValue(), Long.SIZE, false);
      Expr placed = Exprs.binary(BinaryOp.SHIFT_LEFT, wide, Exprs.constant(8, bit));
      computed = Exprs.binary(BinaryOp.OR, computed, placed);
      computedMask |= 1L << bit;
    }
    return CppTables.row(
        instruction.name(),
        form.length(),
        cpp.number(instruction.word(form.mask())),
        cpp.number(instruction.word(form.pattern())),
        cpp.condition("allows" + name, form.guard()),
        cpp.number(computedMask),
        computedMask == 0 ? "nullptr" : cpp.function("compute" + name, computed),
        form.mayBeShadowed(),
        cpp.array("uint64_t", name + "Synonyms", synonyms(instruction)),
        cpp.array(
            "uint16_t",
            name + "Slots",
            instruction.operands().stream().map(LlvmOperand::constant).toList()),
        cpp.array(
            "uint8_t", name + "Order", instruction.order().stream().map(String::valueOf).toList()),
        cpp.array("BitRun", name + "Runs", runs));
  }

  /** The words that a narrower instruction takes, but with the same effect, as for a `nop`. */
  private List<String> synonyms(LlvmInstruction wide) {
    Form form = wide.form();
    if (!form.mayBeShadowed()) {
      return List.of();
    }
    var words = new TreeSet<Long>();
    long mask = wide.word(form.mask());
    for (LlvmInstruction narrow : target.instructions()) {
      long match = narrow.word(narrow.form().pattern());
      long open = ~narrow.word(narrow.form().mask()) & Type.mask(form.length() * Byte.SIZE);
      if (narrow.form().equals(form)
          || narrow.form().length() != form.length()
          || (match & mask) != wide.word(form.pattern())
          || Long.bitCount(open & ~mask) > MAX_OPEN_BITS) {
        continue;
      }
      for (long bits = 0; bits < 1L << Long.bitCount(open & ~mask); bits++) {
        long word = match | Long.expand(bits, open & ~mask);
        byte[] bytes = wide.bytes(word);
        long[] fields = form.readFields(bytes, 0);
        if (form.allows(fields)
            && target.processor().decoder().decode(bytes, 0, bytes.length, 0)
                instanceof Instruction found
            && found.form().equals(narrow.form())
            && found.isSpellingOf(new Instruction(form, fields, 0))) {
          words.add(word);
        }
      }
    }
    return words.stream().map(cpp::number).toList();
  }

  /** One for each relocation of an operand, and one for each operand that has none. */
  private List<String> fixups(List<RelocationKind> relocations) {
    var rows = new ArrayList<String>();
    for (LlvmOperand operand : target.operands()) {
      if (operand.isRegister()
          || !(operand.operand().number() instanceof Written.Number number)
          || number.style().isReal()
          || target.instructions().stream().noneMatch(it -> it.operands().contains(operand))) {
        continue;
      }
      boolean isDistance =
          number.distance() != null || operand.isRelative() && Claims.isDistance(number.shown());
      boolean covered = false;
      for (RelocationKind kind : relocations) {
        if (!isExpressible(kind)
            || !kind.fields().getFirst().operand().equals(operand.operand().name())) {
          continue;
        }
        RelocationKind.Field field = kind.fields().getFirst();
        RelocationKind.Field next = kind.fields().size() > 1 ? kind.fields().getLast() : null;
        covered |= field.modifier() == null && field.mask() == 0;
        rows.add(
            CppTables.row(
                cpp.string(kind.name()),
                operand.constant(),
                modifierOf(field),
                cpp.number(field.mask()),
                isDistance && field.modifier() == null,
                kind.number(),
                cpp.string(next == null ? "" : next.operand()),
                next == null ? -1 : modifierOf(next)));
      }
      if (!covered) {
        String name = cpp.string("fixup_" + operand.name());
        rows.add(CppTables.row(name, operand.constant(), -1, 0, isDistance, -1, "{}", -1));
      }
    }
    if (rows.size() > MAX_FIXUPS) {
      throw GeneratorCode.NOT_FOR_LLVM.refusal(
          "its operands need %s kinds of fixup, and LLVM has %s".formatted(rows.size(), MAX_FIXUPS),
          "list the relocations that it needs in `section relocations`");
    }
    return rows;
  }

  /** Whether it is for one operand, or for the two halves of a distance. No modifiers may nest. */
  private boolean isExpressible(RelocationKind kind) {
    List<RelocationKind.Field> fields = kind.fields();
    return fields.stream().allMatch(it -> it.modifier() == null || modifierOf(it) >= 0)
        && (fields.size() == 1
            || fields.size() == 2
                && fields.getFirst().modifier() instanceof Description.Modifier high
                && Formulas.usesAddress(high.formula())
                && fields.getLast().modifier() instanceof Description.Modifier low
                && low.looksAtLabel());
  }

  private int modifierOf(RelocationKind.Field field) {
    return field.modifier() == null
        ? -1
        : target.description().assembly().modifiers().indexOf(field.modifier());
  }

  private static List<String> dataRelocations(List<RelocationKind> relocations) {
    var rows = new ArrayList<String>();
    for (RelocationKind kind : relocations) {
      boolean relative = kind.action() == RelocationKind.Action.RELATIVE;
      if ((relative || kind.action() == RelocationKind.Action.SET) && kind.modifier() == null) {
        rows.add(CppTables.row(kind.bits(), relative, kind.number()));
      }
    }
    return rows;
  }
}
