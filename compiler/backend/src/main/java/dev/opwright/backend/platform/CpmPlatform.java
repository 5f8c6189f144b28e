package dev.opwright.backend.platform;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Step;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.lower.ProgramContext;
import dev.opwright.backend.select.Selector;
import dev.opwright.il.InlineAssembly;
import dev.opwright.il.Linkage;
import dev.opwright.isa.model.Section;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A CP/M command file, by the facts of {@code host cpm}. */
public final class CpmPlatform implements Platform {
  private static final long ORIGIN = 0x100;
  private static final int BDOS_CALL = 5;
  private static final List<String> OPERANDS = List.of("result", "function", "address");

  /** No system leaves more to a program. The stack starts wherever the one at hand ends it. */
  private static final long LIMIT = 0xFE00;

  private final Target target;
  private final Section section;

  public CpmPlatform(Selector selector) {
    this.target = selector.target();
    this.section = target.description().section("host cpm");
  }

  @Override
  public List<String> lacks() {
    if (section.entries().isEmpty()) {
      return List.of("it has no `host cpm` section");
    } else if (target.bits() != 8
        || !target.sharesMemory()
        || target.pushed() == 0
        || call() == null) {
      return List.of("`host cpm` needs 8-bit registers, one memory, and calls that push");
    }
    if (target.abi().cells() instanceof Abi.Cells cells && cells.near() > 0) {
      return List.of("`host cpm` needs `abi { cells: 0, 0 }`, since CP/M uses the low addresses");
    }
    return OPERANDS.stream()
        .filter(
            key ->
                section.places(key).isEmpty()
                    || target.abi().wordsOf(section.places(key).getFirst()).isEmpty())
        .map(key -> "`host cpm` needs a `" + key + "` among the registers of compiled code")
        .toList();
  }

  private @Nullable Step call() {
    return target.control().calls().stream()
        .filter(
            it ->
                it.steps().size() == 1
                    && !it.destination().relative()
                    && it.destination().most() >= LIMIT)
        .map(it -> it.steps().getFirst())
        .findFirst()
        .orElse(null);
  }

  /** The call of the BDOS, which may change every register. */
  @Override
  public @Nullable InlineAssembly routine(String name) {
    if (!name.equals(ProgramContext.RUNTIME + "system") || !(call() instanceof Step call)) {
      return null;
    }
    Abi abi = target.abi();
    List<Integer> operands =
        OPERANDS.stream()
            .flatMap(it -> abi.wordsOf(section.places(it).getFirst()).stream())
            .toList();
    List<String> clobbers =
        IntStream.range(0, abi.units().size())
            .filter(
                it ->
                    abi.units().get(it).width() > 1
                        && !abi.stack().contains(it)
                        && !operands.contains(it))
            .mapToObj(it -> abi.units().get(it).registerName())
            .distinct()
            .toList();
    return new InlineAssembly(
        name,
        Linkage.LOCAL,
        call.spelling()
            .render(
                slot ->
                    call.slots().get(slot) instanceof Step.Text(String text)
                        ? text
                        : "" + BDOS_CALL),
        OPERANDS.stream().map(it -> "={" + section.places(it).getFirst().name() + "}").toList(),
        List.of("1", "2"),
        clobbers,
        null);
  }

  @Override
  public long origin() {
    return ORIGIN;
  }

  @Override
  public long limit() {
    return LIMIT;
  }

  @Override
  public long codeLimit() {
    return LIMIT;
  }

  @Override
  public OptionalLong dataStart() {
    return OptionalLong.empty();
  }

  /** An overflow is reported with the stack in the buffer of page zero. */
  @Override
  public OptionalLong stackTop() {
    return OptionalLong.of(ORIGIN);
  }

  @Override
  public boolean setsStack() {
    return false;
  }

  @Override
  public List<String> library() {
    return List.of("board", "cpm");
  }

  @Override
  public Map<String, String> facts() {
    return Map.of(
        "start",
        "run",
        "arguments",
        "%count =sh call $__rt.split_tail()\n%arguments =w copy $__rt.argv");
  }

  @Override
  public ProgramContext.@Nullable Intrinsic intrinsic(String name) {
    return null;
  }
}
