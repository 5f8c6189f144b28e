package dev.opwright.il.link;

import static dev.opwright.il.Printer.spell;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Span;
import dev.opwright.il.AbiType;
import dev.opwright.il.Block;
import dev.opwright.il.Data;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.IlCode;
import dev.opwright.il.Instruction;
import dev.opwright.il.Jump;
import dev.opwright.il.Linkage;
import dev.opwright.il.Phi;
import dev.opwright.il.Printer;
import dev.opwright.il.Program;
import dev.opwright.il.Scalar;
import dev.opwright.il.SourceMap;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks one module, parsed or built: types, jumps, phis and signatures. */
public final class Checker {
  private final Function function;
  private final Type pointer;
  private final int pointerBits;
  private final SourceMap places;
  private final Diagnostics findings;
  private final BitSet assigned = new BitSet();

  private Checker(Program program, Function function, Diagnostics findings) {
    this.function = function;
    this.pointer = program.pointerType();
    this.pointerBits = program.pointerBits();
    this.places = program.places();
    this.findings = findings;
  }

  public static void check(Program program, Diagnostics findings) {
    var names = new HashSet<String>();
    for (Definition definition : program.definitions()) {
      if (!names.add(definition.name())) {
        findings.add(
            SourceMap.finding(
                IlCode.DUPLICATE,
                program.places().of(definition),
                "`$" + definition.name() + "` is defined twice"));
      }
      checkPlacement(program, definition, findings);
      if (definition instanceof Function function) {
        new Checker(program, function, findings).check();
      }
    }
  }

  private static void checkPlacement(Program program, Definition definition, Diagnostics findings) {
    Span place = program.places().of(definition);
    Linkage linkage = definition.linkage();
    if (!linkage.section().stream().allMatch(part -> part.matches("[\\w.$-]*"))
        || linkage.section().indexOf("") == 0) {
      findings.add(
          SourceMap.finding(
              IlCode.BAD_SECTION,
              place,
              "a section's name and flags are made of letters, digits and `_.$-`"));
    }
    if (linkage.alignment() > 1 && !(definition instanceof Function)) {
      findings.add(
          SourceMap.finding(IlCode.BAD_SECTION, place, "data has its `align` after the `=`"));
    }
    if (linkage.common() && !(definition instanceof Data data && data.isZeros())) {
      findings.add(
          SourceMap.finding(
              IlCode.BAD_SECTION, place, "only data that starts as zeros can be `common`"));
    }
    if (definition instanceof Data data
        && data.items().stream()
            .anyMatch(it -> it instanceof Data.Address && it.size() * 8 > program.pointerBits())) {
      findings.add(
          wideAddress(place, program.pointerBits(), Scalar.integer(program.pointerBits() / 8)));
    }
  }

  private static Diagnostic wideAddress(@Nullable Span place, int pointerBits, Enum<?> type) {
    return SourceMap.finding(
            IlCode.WRONG_TYPE,
            place,
            "with %s-bit pointers, an address has type `%s` here"
                .formatted(pointerBits, spell(type)))
        .withHelp(
            "IL that was written for wider pointers has their sizes and offsets throughout;"
                + " generate it for this width");
  }

  private void check() {
    signature();
    List<Block> blocks = function.blocks();
    var predecessors = new ArrayList<Set<Integer>>();
    for (Block block : blocks) {
      predecessors.add(new HashSet<>());
      block.phis().forEach(phi -> assigned.set(phi.result().id()));
      for (Instruction instruction : block.body()) {
        if (instruction.result() instanceof Temp result) {
          assigned.set(result.id());
        }
      }
    }
    for (int index = 0; index < blocks.size(); index++) {
      for (int target : blocks.get(index).jump().targets()) {
        predecessors.get(target).add(index);
      }
    }
    for (int index = 0; index < blocks.size(); index++) {
      Block block = blocks.get(index);
      var merged = new HashSet<Temp>();
      for (Phi phi : block.phis()) {
        phi(phi, predecessors.get(index));
        if (!merged.add(phi.result())) {
          report(IlCode.BAD_FLOW, phi, "two phis of one block assign " + describe(phi.result()));
        }
      }
      block.body().forEach(this::instruction);
      jump(block.jump());
    }
  }

  private void signature() {
    var types = new ArrayList<AbiType>();
    for (Function.Parameter parameter : function.parameters()) {
      types.add(parameter.type());
      if (assigned.get(parameter.temp().id())) {
        report(IlCode.BAD_SIGNATURE, function, "two parameters are " + describe(parameter.temp()));
      }
      assigned.set(parameter.temp().id());
    }
    environment(function, types, function.returns() == AbiType.Env.ENV);
    if (function.linkage().thread()) {
      report(IlCode.BAD_SIGNATURE, function, "only data can be thread-local");
    }
  }

  private void environment(Object part, List<AbiType> types, boolean isResult) {
    if (isResult || types.indexOf(AbiType.Env.ENV) != types.lastIndexOf(AbiType.Env.ENV)) {
      report(IlCode.BAD_SIGNATURE, part, "`env` may be passed once, and never returned");
    }
  }

  private void phi(Phi phi, Set<Integer> predecessors) {
    var seen = new HashSet<Integer>();
    for (Phi.Input input : phi.inputs()) {
      operand(phi, input.value(), phi.result().type());
      if (!predecessors.contains(input.block())) {
        report(IlCode.BAD_FLOW, phi, label(input.block()) + " does not jump to this phi's block");
      } else if (!seen.add(input.block())) {
        report(IlCode.BAD_FLOW, phi, "this phi has two values for " + label(input.block()));
      }
    }
    predecessors.stream()
        .filter(block -> !seen.contains(block))
        .findFirst()
        .ifPresent(block -> report(IlCode.BAD_FLOW, phi, "no value for " + label(block)));
  }

  private void instruction(Instruction instruction) {
    if (instruction.result() instanceof Temp result && !canGive(instruction, result.type())) {
      report(
          IlCode.WRONG_TYPE,
          instruction,
          "`%s` cannot give a result of type `%s`"
              .formatted(Printer.mnemonic(instruction), spell(result.type())));
      return;
    }
    List<Value> operands = instruction.operands();
    for (int i = 0; i < operands.size(); i++) {
      operand(instruction, operands.get(i), instruction.operandType(i, pointer));
    }
    if (instruction instanceof Instruction.Call call) {
      List<AbiType> types = call.arguments().stream().map(Instruction.Argument::type).toList();
      environment(call, types, call.returns() == AbiType.Env.ENV);
    } else if (instruction instanceof Instruction.VaStart && !function.variadic()) {
      report(IlCode.BAD_SIGNATURE, instruction, "`vastart` needs a function that ends in `...`");
    } else if (instruction instanceof Instruction.Alloc(_, _, Value.Const(long size)) && size < 0) {
      report(IlCode.BAD_NUMBER, instruction, "a size cannot be negative");
    }
  }

  private boolean canGive(Instruction instruction, Type type) {
    return switch (instruction) {
      case Instruction.UnaryOp unary -> unary.op().operandType(type) != null;
      case Instruction.BinaryOp binary -> binary.op().appliesTo(type);
      case Instruction.Compare compare ->
          !type.isFloat() && compare.relation().appliesTo(compare.type());
      case Instruction.Load load ->
          load.scalar().carrier().isFloat() ? load.scalar().carrier() == type : !type.isFloat();
      case Instruction.Alloc _ -> type == pointer;
      case Instruction.Call call ->
          call.returns() instanceof AbiType returns && returns.carrier(pointer) == type;
      default -> true;
    };
  }

  private void jump(Jump jump) {
    if (jump.targets().contains(0)) {
      report(IlCode.BAD_FLOW, jump, "nothing may jump to a function's first block");
    }
    if (jump.operand() instanceof Value value) {
      AbiType expected = jump instanceof Jump.Return ? function.returns() : Type.W;
      if (expected == null) {
        report(IlCode.BAD_SIGNATURE, jump, "this function has no result to return");
      } else {
        operand(jump, value, expected.carrier(pointer));
      }
    }
  }

  private void operand(Object part, Value value, Type expected) {
    if (value instanceof Value.Global && expected.bits() > pointer.bits()) {
      findings.add(wideAddress(places.of(part), pointerBits, pointer));
    }
    if (!(value instanceof Temp temp)) {
      return;
    }
    if (!assigned.get(temp.id())) {
      report(IlCode.UNKNOWN_NAME, part, describe(temp) + " is never assigned");
    } else if (!expected.accepts(temp.type())) {
      report(
          IlCode.WRONG_TYPE,
          part,
          "%s has type `%s`, but `%s` is needed"
              .formatted(describe(temp), spell(temp.type()), spell(expected)));
    }
  }

  private static String describe(Temp temp) {
    return "`%" + (temp.name().isEmpty() ? temp.id() : temp.name()) + "`";
  }

  private String label(int block) {
    return "`@" + function.blocks().get(block).label() + "`";
  }

  private void report(IlCode code, Object part, String message) {
    var place = places.of(part);
    String where = place == null ? " in `$" + function.name() + "`" : "";
    findings.add(SourceMap.finding(code, place, message + where));
  }
}
