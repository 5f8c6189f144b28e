package dev.opwright.backend.machine;

import dev.opwright.backend.code.Clobbers;
import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.FrameNeeds;
import dev.opwright.backend.code.MachineBlock;
import dev.opwright.backend.code.MachineFunction;
import dev.opwright.backend.codes.BackendCode;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Control;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.derive.StackMove;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.reload.Reloader;
import dev.opwright.backend.reload.Routes;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Symbol;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.isa.model.Section;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a handler of interrupts runs before and after its body. It keeps all that it changes: by
 * pushes, by its frame, or in variables of its own.
 */
public final class Interrupts {
  /** After a handler's name, that of the variable in which it keeps registers and cells. */
  public static final String KEPT = ".kept";

  /** An interrupt may come between the two halves of a move of a stack pointer in cells. */
  private static final int TORN = 256;

  final List<Code> opening = new ArrayList<>();

  /** What stands in place of the return; null for the usual one. */
  @Nullable List<Code> closing;

  /** The registers that the frame must keep too. */
  long registers;

  long stackBytes;
  long staticBytes;

  private final Selector selector;
  private final Target target;
  private final Abi abi;
  private final Section section;
  private final String name;

  Interrupts(Selector selector, String name) {
    this.selector = selector;
    this.target = selector.target();
    this.abi = target.abi();
    this.section = target.description().section("abi");
    this.name = name;
  }

  /** Whether the processor keeps the convention itself, so that any function can be a handler. */
  static boolean isPlain(Target target) {
    return target.description().section("abi").number("plain_handlers").orElse(0) != 0;
  }

  private List<Code> text(String key) {
    return text(section, key);
  }

  private static List<Code> text(Section section, String key) {
    List<String> texts = section.texts(key);
    return texts.isEmpty()
        ? List.of()
        : List.of(
            Code.Apply.of(
                Pattern.ofText(
                    String.join("\n", texts),
                    Objects.requireNonNull(section.entries().get(key)).span())));
  }

  /** Keeps interrupts out while the stack pointer is written by halves, if {@code abi} says how. */
  void guardStackPointer(MachineFunction function) {
    for (MachineBlock block :
        !text("atomic_start").isEmpty() ? function.blocks : List.<MachineBlock>of()) {
      int open = -1;
      for (int at = 0; at < block.code.size(); at++) {
        if (IntStream.of(block.code.get(at).results()).filter(abi.stack()::contains).count() == 1
            && abi.stack().size() == 2) {
          if (open >= 0) {
            block.code.addAll(at + 1, text("atomic_end"));
            block.code.addAll(open, text("atomic_start"));
            at += 2;
          }
          open = open >= 0 ? -1 : at;
        }
      }
    }
  }

  void keep(
      FrameNeeds.Kind kind, Supplier<Clobbers> changes, MachineFunction function, boolean reloads) {
    closing = kind == FrameNeeds.Kind.NAKED ? List.of() : null;
    if (kind != FrameNeeds.Kind.INTERRUPT || isPlain(target)) {
      return;
    }
    Clobbers changed = changes.get();
    Control.Handler handler = target.control().handler();
    long flags =
        IntStream.range(0, abi.units().size())
            .filter(it -> abi.units().get(it).width() == 1)
            .mapToLong(it -> 1L << it)
            .sum();
    List<Code> own = text(target.description().section("vectors"), name);
    List<Code> leaving = own.isEmpty() ? text("interrupt_return") : own;
    opening.addAll(text("interrupt_entry"));
    if (leaving.isEmpty() && handler == null) {
      throw refusal(
          "no instruction is proved to return from an interrupt",
          "give the assembly that ends a handler, as in `abi { interrupt_return: \"reti\" }`");
    } else if (opening.isEmpty()
        && (leaving.isEmpty()
                && handler != null
                && (changed.registers() & flags & ~handler.restores()) != 0
            || !section.facts("clobbers").isEmpty() && !reloads)) {
      throw refusal(
          "nothing keeps the flags and what `clobbers` lists",
          "give assembly that saves and restores them, as `interrupt_entry` and `interrupt_return`"
              + " in `abi`");
    } else if (changed.cells() == Clobbers.ALL && abi.cells() != null) {
      throw refusal(
          "it calls code that is not compiled with it, so the cells that it must keep are not"
              + " known",
          "name all the sources in one command");
    }
    var after = new ArrayList<Code>();
    long all =
        changed.registers()
            & (target.allocatable()
                | target.floats()
                | abi.scratch()
                | Abi.maskOf(List.of(abi.link())));
    all &=
        function.code().anyMatch(Code.Call.class::isInstance) || !reloads
            ? -1
            : ~Abi.maskOf(abi.saved());
    if (reloads) {
      keepWithoutFrame(
          all & ~Abi.maskOf(abi.saved()) | Abi.maskOf(List.of(abi.keptZero())),
          changed.cells(),
          after);
    } else {
      registers = all | outside(changed, function);
    }
    after.addAll(
        leaving.isEmpty()
            ? List.of(Code.Apply.of(Objects.requireNonNull(handler).leave()))
            : leaving);
    closing = after;
  }

  /** A callee from elsewhere may also change the registers that compiled code has no use for. */
  private long outside(Clobbers changed, MachineFunction function) {
    return changed.cells() != Clobbers.ALL || function.resumes()
        ? 0
        : IntStream.range(0, abi.units().size())
            .filter(
                it ->
                    abi.units().get(it).width() == abi.bits()
                        && it != abi.zero()
                        && !abi.stack().contains(it)
                        && !Abi.holds(abi.kept(), it))
            .mapToLong(it -> 1L << it)
            .sum();
  }

  private Refusal refusal(String reason, String help) {
    return BackendCode.CANNOT_COMPILE.refusal(
        "`" + name + "` cannot handle interrupts: " + reason, help);
  }

  private void keepWithoutFrame(long changed, int cells, List<Code> after) {
    var rest = new TreeSet<>(Abi.members(changed & Bits.mask(abi.units().size())));
    var pops = new ArrayDeque<Code>();
    for (StackMove move : target.rules().stackMoves()) {
      if (!Collections.disjoint(rest, move.units())) {
        move.units().forEach(rest::remove);
        opening.add(Code.Apply.of(move.push()));
        pops.push(Code.Apply.of(move.pop()));
        stackBytes += move.cells();
      }
    }
    var kept = new ArrayList<>(rest);
    // Moving cells takes the other scratch registers too.
    Abi.members(abi.cells() == null ? 0 : abi.scratch() & Bits.mask(abi.units().size())).stream()
        .filter(
            it ->
                !kept.contains(it)
                    && target.rules().stackMoves().stream()
                        .noneMatch(move -> move.units().contains(it)))
        .forEach(kept::add);
    for (StackMove move :
        abi.cells() == null ? List.<StackMove>of() : target.rules().stackMoves()) {
      if ((Abi.maskOf(move.units()) & abi.scratch()) != 0
          && opening.stream().noneMatch(it -> ((Code.Apply) it).pattern() == move.push())) {
        opening.add(Code.Apply.of(move.push()));
        pops.push(Code.Apply.of(move.pop()));
        stackBytes += move.cells();
      }
    }
    if (abi.cells() instanceof Abi.Cells known) {
      IntStream.range(known.first(), known.first() + cells).forEach(kept::add);
    }
    Routes routes = Objects.requireNonNull(selector.routes());
    Node area =
        Node.of(Symbol.of(name + KEPT, Math.min(abi.pointerBits(), target.data().addressBits())));
    staticBytes = (long) kept.size() * abi.bytes();
    boolean isSoft =
        abi.stack().getFirst() >= abi.units().size()
            && abi.stack().size() == 2
            && target.addressWords(target.data()) == 2;
    opening.addAll(Reloader.keeping(kept, area, isSoft ? abi.stack().getLast() : Abi.NONE, routes));
    stackBytes += isSoft ? TORN : 0;
    target.control().preamble().forEach(it -> opening.add(Code.Apply.of(it)));
    after.addAll(Reloader.restoring(kept, area, routes));
    after.addAll(pops);
  }
}
