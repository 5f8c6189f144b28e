package dev.opwright.backend.platform;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.lower.ProgramContext;
import dev.opwright.isa.model.Section;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A static Linux program, by the facts of {@code host linux}. */
public final class LinuxPlatform implements Platform {
  private static final List<String> OPTIONAL_CALLS =
      List.of(
          "read",
          "close",
          "brk",
          "open",
          "openat",
          "lseek",
          "llseek",
          "unlink",
          "unlinkat",
          "renameat",
          "renameat2",
          "statx",
          "clock_gettime",
          "ioctl");

  /** Programs lie below this, so that an address needs no sign. */
  private static final long LIMIT = 1L << 30;

  private final Target target;
  private final Section section;

  LinuxPlatform(Target target) {
    this.target = target;
    this.section = target.description().section("host linux");
  }

  @Override
  public List<String> lacks() {
    var lacks = new ArrayList<String>();
    if (trap() == null) {
      lacks.add("no instruction raises the `trap` of `host linux`");
    }
    List<Integer> used =
        Stream.of("number", "arguments", "result", "error")
            .flatMap(key -> registers(key).stream())
            .toList();
    if (registers("number").size() != 1
        || registers("arguments").size() < 3
        || registers("result").isEmpty()
        || !used.stream().allMatch(it -> Abi.holds(target.allocatable(), it))) {
      lacks.add(
          "`host linux` needs a `number`, three `arguments` and a `result` among the general"
              + " registers");
    }
    if (!target.sharesMemory()) {
      lacks.add("`host linux` needs code and data in one memory");
    }
    if (section.number("write").isEmpty() || section.number("exit").isEmpty()) {
      lacks.add("`host linux` needs numbers for `write` and `exit`");
    }
    return lacks;
  }

  private @Nullable Pattern trap() {
    return target.control().traps().get(section.text("trap", "syscall"));
  }

  private List<Integer> registers(String key) {
    return section.places(key).stream().map(target.abi()::numberOf).toList();
  }

  @Override
  public long origin() {
    return target.description().section("elf").number("origin").orElse(0x10000) + 0x1000;
  }

  @Override
  public long limit() {
    return Math.min(LIMIT, 1L << Math.min(target.pointerBits(), 32));
  }

  @Override
  public long codeLimit() {
    return limit();
  }

  @Override
  public OptionalLong dataStart() {
    return OptionalLong.empty();
  }

  @Override
  public OptionalLong stackTop() {
    return OptionalLong.empty();
  }

  @Override
  public List<String> library() {
    return List.of("linux");
  }

  @Override
  public Map<String, String> facts() {
    var facts = new HashMap<String, String>();
    for (String call :
        Stream.concat(OPTIONAL_CALLS.stream(), Stream.of("write", "exit")).toList()) {
      // A call that has no number fails, as any unknown one does.
      facts.put(call, Long.toString(section.number(call).orElse(-1)));
      boolean fits =
          registers("arguments").size()
              >= (List.of("llseek", "renameat2", "statx").contains(call) ? 5 : 4);
      facts.put("has_" + call, section.number(call).isPresent() && fits ? "1" : "0");
    }
    return facts;
  }

  @Override
  public ProgramContext.@Nullable Intrinsic intrinsic(String name) {
    if (!name.equals(ProgramContext.RUNTIME + "system")) {
      return null;
    }
    List<Integer> inputs =
        Stream.concat(registers("number").stream(), registers("arguments").stream()).toList();
    return new ProgramContext.Intrinsic.Trap(
        Objects.requireNonNull(trap()),
        inputs,
        registers("result").getFirst(),
        registers("error").stream().findFirst().orElse(Abi.NONE));
  }
}
