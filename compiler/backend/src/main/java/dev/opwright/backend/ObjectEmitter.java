package dev.opwright.backend;

import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.dialects.gnu.InlineSource;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.assembler.object.Tail;
import dev.opwright.backend.code.Code;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Step;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.emit.CodeWriter;
import dev.opwright.backend.emit.DataWriter;
import dev.opwright.backend.emit.Symbols;
import dev.opwright.backend.lower.ProgramContext;
import dev.opwright.backend.machine.Line;
import dev.opwright.backend.machine.LongJumps;
import dev.opwright.backend.plan.StaticFrames;
import dev.opwright.backend.platform.LinuxPlatform;
import dev.opwright.backend.platform.Platform;
import dev.opwright.backend.platform.VectorTable;
import dev.opwright.diagnostics.Source;
import dev.opwright.il.Data;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.InlineAssembly;
import dev.opwright.il.Linkage;
import dev.opwright.il.Primitive;
import dev.opwright.isa.Processor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds a program's code, vector table and data to an object. */
final class ObjectEmitter {
  /** Where the start-up code goes on, past memory that has another use. */
  private static final String BODY = ".Lstart";

  private final PlannedProgram plan;
  private final Target target;
  private final Platform platform;
  private final Role role;
  private final Reachable reachable;
  private final ProgramCode code;
  private final Processor processor;
  private final ObjectBuilder out;
  private final boolean isLinked;
  private final @Nullable InlineSource source;
  private final Symbols symbols;
  private final DataWriter text;
  private final CodeWriter writer;

  ObjectEmitter(
      PlannedProgram plan,
      Reachable reachable,
      ProgramCode code,
      Processor processor,
      ObjectBuilder out) {
    this.plan = plan;
    this.target = plan.target;
    this.platform = plan.platform;
    this.role = plan.role;
    this.reachable = reachable;
    this.code = code;
    this.processor = processor;
    this.out = out;
    isLinked = out.sections().regions().isFloating();
    boolean hasText =
        !reachable.texts.isEmpty()
            || role.starts() && platform.vectors() != null
            || code.lines().anyMatch(ObjectEmitter::isText);
    source = hasText ? new InlineSource(processor, out, Dialect.GNU.optionsOff(processor)) : null;
    symbols = new Symbols(target, out, source);
    text = new DataWriter(target, plan, out, symbols, role.link() != null, role.starts());
    writer =
        new CodeWriter(
            processor,
            new LongJumps(code.generator, plan.selector, plan.codeLimit - 1),
            out,
            symbols);
  }

  private static boolean isText(Line line) {
    return line instanceof Line.Plain(Code.Apply own)
        && own.pattern().steps().stream().anyMatch(step -> step.instruction() == Step.TEXT);
  }

  /**
   * @param floors by symbol, how many bytes above the heap a stack check's floor lies
   * @param frames by symbol, the offset of a static frame
   */
  ObjectFile emit(List<Data> data, Map<String, Long> floors, Map<String, Long> frames) {
    declare();
    writeCode();
    writeData(data, floors);
    if (plan.wantsLines()) {
      writer.describe();
    }
    frames.forEach(
        (name, bytes) -> symbols.above(name, StaticFrames.AREA, bytes >> target.cellShift()));
    Optional.ofNullable(source).ifPresent(InlineSource::finish);
    return out.build();
  }

  private void writeCode() {
    boolean starts = role.starts();
    VectorTable vectors = starts ? platform.vectors() : null;
    code.sections.forEach(
        (section, stretches) -> {
          enter(section);
          if (section.isEmpty() && vectors != null && vectors.address().isEmpty()) {
            writeVectors(vectors);
          }
          if (section.isEmpty() && starts && platform.codeStart() > platform.origin()) {
            writer.write(
                List.of(
                    new Line.Label(PlannedProgram.ENTRY),
                    code.generator.transfer(Line.Kind.JUMP, BODY, Abi.NONE)));
            out.move(
                DataWriter.NOWHERE,
                Tail.Move.Kind.ORIGIN,
                new Expression.Literal(platform.codeStart()));
            stretches.getFirst().lines().set(0, new Line.Label(BODY));
          }
          for (ProgramCode.Stretch stretch : stretches) {
            if (stretch.alignment() > 1) {
              text.align(
                  Math.ceilDiv(stretch.alignment() * 8, processor.description().code().cellBits()));
            }
            writer.write(stretch.lines());
          }
        });
    if (!platform.mark().isEmpty()
        && Stream.of("write", "read", Primitive.EXIT.symbol())
            .anyMatch(it -> reachable.names.contains(it) && plan.isHelper(it))) {
      text.enter(List.of(".text"), "ax", false);
      out.bytes(DataWriter.NOWHERE, Source.bytes(platform.mark()));
      text.align(target.codeAlignment());
    }
    if (vectors != null && vectors.address().isPresent()) {
      writeVectors(vectors);
    }
    for (InlineAssembly piece : reachable.texts) {
      text.enter(List.of(".text"), "ax", false);
      symbols.assemble(piece.template(), piece.place());
    }
  }

  private void writeData(List<Data> data, Map<String, Long> floors) {
    boolean starts = role.starts();
    if (plan.fillsByStores && reachable.names.contains(DataFilling.IMAGE)) {
      text.enter(List.of(".text"), "ax", false);
      text.write(
          new Data(
              DataFilling.IMAGE, Linkage.LOCAL, 1, new DataFilling(plan.selector, data).image()));
      text.align(target.codeAlignment());
    }
    if (!plan.fillsByStores) {
      text.writeContents(data.stream().map(this::placed).toList(), !starts || isLinked);
    } else if (isLinked) {
      text.reserve(data, starts ? platform.dataStart() : OptionalLong.empty());
    } else {
      text.writeAddresses(data, platform.dataStart().getAsLong());
    }
    reachable.aliases.forEach(text::writeAlias);
    if (!floors.isEmpty()) {
      boolean othersFollow =
          isLinked
              || platform.dataStart().isEmpty()
                  && plan.program.definitions().stream()
                      .anyMatch(it -> !it.linkage().section().isEmpty());
      text.writeHeap(floors, othersFollow);
    }
  }

  /** An entry that the program does not use leads to a jump to itself. */
  private void writeVectors(VectorTable table) {
    var used =
        new HashMap<>(
            Map.of(
                PlannedProgram.ENTRY,
                PlannedProgram.ENTRY,
                VectorTable.STACK,
                "" + platform.stackTop().orElseThrow()));
    for (String name : table.names().values()) {
      if (plan.definitionOf(name) instanceof Function it
          && it.linkage().is(Linkage.Attribute.INTERRUPT)
          && reachable.names.contains(name)) {
        symbols.export(name);
        used.put(name, name);
      } else if (role.isElsewhere(name)) {
        used.putIfAbsent(name, name);
      }
    }
    String assembly = table.address().isPresent() ? "" : table.text(used);
    if (!assembly.isEmpty()) {
      symbols.assemble(assembly, table.place());
    }
    String unused = VectorTable.UNUSED;
    if (assembly.contains(unused) || table.address().isPresent()) {
      symbols.offer(unused);
      writer.write(
          List.of(
              new Line.Label(unused),
              code.generator.transfer(Line.Kind.JUMP, unused, Abi.NONE),
              new Line.End(unused)));
    }
  }

  /** Says which symbols other objects see. */
  private void declare() {
    for (String name : role.starts() && !isLinked ? List.of(PlannedProgram.ENTRY) : plan.exported) {
      if (plan.definitionOf(name) instanceof Definition it
          && it.linkage().is(Linkage.Attribute.WEAK)) {
        symbols.offer(name);
      } else {
        symbols.export(name);
      }
    }
    plan.offered().forEach(symbols::export);
    if (role.starts() && isLinked) {
      symbols.offer(PlannedProgram.ENTRY);
    }
    // Objects of version 0.1 each take all free memory, and so must clash with a link's heap.
    if (role.link() != null && reachable.names.contains(DataWriter.HEAP)) {
      symbols.export(DataWriter.HEAP);
    }
  }

  private void enter(List<String> section) {
    text.enter(
        section.isEmpty() ? List.of(".text") : section, "ax", role.starts() && section.isEmpty());
    if (!section.isEmpty()) {
      text.align(target.codeAlignment());
    } else if (!(platform instanceof LinuxPlatform)
        && platform.origin() != 0
        && (role.starts() || !isLinked && !role.isPlain())
        && !(role.link() instanceof Role.Link link && link.isPlaced())) {
      out.move(DataWriter.NOWHERE, Tail.Move.Kind.START, new Expression.Literal(platform.origin()));
    }
  }

  /** The helper routines of all objects share their variables, such as the end of the heap. */
  private Data placed(Data given) {
    Data it = given;
    if (!target.sharesMemory() && it.linkage().is(Linkage.Attribute.CONSTANT)) {
      // A pointer reaches only the memory of the variables.
      it = it.withLinkage(it.linkage().without(Linkage.Attribute.CONSTANT));
    }
    if (isLinked && it.name().startsWith(ProgramContext.RUNTIME) && it.isZeros()) {
      return it.withLinkage(new Linkage(true, false, true, List.of()));
    }
    return isLinked
            && plan.separatesSections
            && it.linkage().section().isEmpty()
            && !it.linkage().common()
        ? it.withLinkage(
            it.linkage().inSection(List.of(DataWriter.usualSection(it) + "." + it.name())))
        : it;
  }
}
