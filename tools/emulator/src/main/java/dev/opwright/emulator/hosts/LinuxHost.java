package dev.opwright.emulator.hosts;

import dev.opwright.emulator.Machine;
import dev.opwright.emulator.engine.Controls;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.images.Image;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.model.Section;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Starts a process as Linux does, and answers its system calls. The section numbers them. */
final class LinuxHost {
  /** The keys with numbers that are no calls. */
  private static final Set<String> SETTINGS = Set.of("capabilities", "absent");

  private final Machine machine;
  private final Controls controls;
  private final HostFacts facts;
  private final ProcessMemory memory;
  private final Descriptors files;
  private final Map<Long, String> calls = new HashMap<>();
  private final Place number;
  private final Place result;
  private final @Nullable Place error;
  private final SystemCall call;
  private final Signals signals;
  private final FileCalls fileCalls;

  LinuxHost(Machine machine, HostFacts facts, ProcessMemory memory, Descriptors files) {
    this.machine = machine;
    this.controls = Internals.of(machine);
    this.facts = facts;
    this.memory = memory;
    this.files = files;
    this.number = facts.place("number");
    this.result = facts.targets("result").getFirst();
    this.error = facts.has("error") ? facts.targets("error").getFirst() : null;
    this.call = new SystemCall(controls, facts.places("arguments"), result.width(), memory);
    this.signals = new Signals(machine, facts, call);
    this.fileCalls = new FileCalls(call, files);
    for (String key : facts.section.entries().keySet()) {
      if (!SETTINGS.contains(key)
          && facts.section.number(key).isPresent()
          && calls.put(facts.number(key), key) instanceof String other) {
        throw facts.wrong(key, "another number than that of `" + other + "`");
      }
    }
  }

  void start(Image program, List<String> words) {
    machine.onTrap(facts.section.text("trap", "syscall"), this::answer);
    controls.offerFaults(signals);
    if (facts.section.code("start") instanceof Behaviour start) {
      controls.execute(start, 0);
    }
    if (facts.has("stack")) {
      long capabilities = facts.section.number("capabilities").orElse(0);
      controls.set(
          facts.targets("stack").getFirst(),
          InitialStack.write(call, program, words, capabilities, files));
    }
  }

  private void answer() {
    long value;
    int failure = 0;
    try {
      String name = name();
      if (name.equals("exit") || name.equals("exit_group")) {
        machine.exit((int) call.unsigned(0) & 0xFF);
        files.closeAll();
        return;
      }
      value = perform(name);
    } catch (Errno | IOException e) {
      failure = Errno.causeOf(e);
      value = error == null ? -failure : failure;
    }
    controls.set(result, value);
    if (error != null) {
      controls.set(error, failure == 0 ? 0 : 1);
    }
    signals.afterCall(failure);
  }

  private String name() throws Errno {
    long asked = controls.get(number);
    String name = calls.get(asked);
    if (name != null) {
      return name;
    }
    // No Linux has a call -1.
    if (asked == Type.mask(number.width())
        || facts.section.facts("absent").contains(new Section.Fact.Number(asked))) {
      throw new Errno(Errno.NO_SUCH_CALL);
    }
    throw Unsupported.feature(
        "system call " + Long.toUnsignedString(asked),
        "`host linux` numbers these: " + String.join(", ", new TreeSet<>(calls.values())));
  }

  /** Each group of calls passes on the names that are not its own. */
  private long perform(String name) throws IOException, Errno {
    OptionalLong done = fileCalls.perform(name);
    done = done.isPresent() ? done : mapping(name);
    done = done.isPresent() ? done : new PathCalls(call, files).perform(name);
    done = done.isPresent() ? done : new Polling(call, files).perform(name);
    done = done.isPresent() ? done : signals.perform(name);
    return done.isPresent() ? done.getAsLong() : new ProcessCalls(call, facts, files).perform(name);
  }

  private OptionalLong mapping(String name) throws IOException, Errno {
    switch (name) {
      case "brk" -> {
        return OptionalLong.of(memory.brk(call.unsigned(0)));
      }
      case "mmap" -> {
        return OptionalLong.of(memory.mappings.map(call, files));
      }
      case "mremap" -> {
        return OptionalLong.of(memory.mappings.remap(call));
      }
      case "munmap" -> memory.mappings.release(call.unsigned(0), call.unsigned(1));
      case "mprotect" -> memory.mappings.protect(call.unsigned(0), call.unsigned(1), call.bits(2));
      case "madvise" -> memory.mappings.advise(call.unsigned(0), call.unsigned(1), call.integer(2));
      case "msync" -> memory.mappings.synchronize(call.unsigned(0), call.unsigned(1));
      // The emulator sees every change to code.
      case "flush_icache" -> {}
      default -> {
        return OptionalLong.empty();
      }
    }
    return OptionalLong.of(0);
  }
}
