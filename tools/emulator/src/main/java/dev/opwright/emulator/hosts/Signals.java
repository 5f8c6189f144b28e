package dev.opwright.emulator.hosts;

import dev.opwright.emulator.Machine;
import dev.opwright.emulator.engine.Controls;
import dev.opwright.emulator.engine.ListedState;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.emulator.memory.Fault;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.model.Place;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Predicate;

/**
 * The signals that a process sends itself, and those of its faults. The state that a handler
 * interrupts is kept here, not on the guest's stack, so a handler gets no {@code ucontext_t}.
 */
final class Signals implements Predicate<Fault> {
  private static final int COUNT = 64;
  private static final int SIGILL = 4;
  private static final int SIGKILL = 9;
  private static final int SIGSEGV = 11;
  private static final int SIGPIPE = 13;
  private static final int SIGSTOP = 19;
  private static final long UNBLOCKABLE = bit(SIGKILL) | bit(SIGSTOP);

  /** SIGCHLD, SIGCONT, SIGURG and SIGWINCH. */
  private static final long HARMLESS = bit(17) | bit(18) | bit(23) | bit(28);

  /** SIGSTOP, SIGTSTP, SIGTTIN and SIGTTOU. */
  private static final long STOPPING = bit(SIGSTOP) | bit(20) | bit(21) | bit(22);

  private static final long DEFAULT = 0;
  private static final long IGNORE = 1;
  private static final long SA_ONSTACK = 0x0800_0000;
  private static final long SA_NODEFER = 0x4000_0000;
  private static final long SA_RESETHAND = 0x8000_0000L;
  private static final int SS_ONSTACK = 1;
  private static final int SS_DISABLE = 2;
  private static final int SI_TKILL = -6;
  private static final int INFO_BYTES = 128;

  /** Some calling conventions keep data below the stack pointer. */
  private static final int RED_ZONE = 256;

  private record Action(long handler, long flags, long mask) {}

  private record Interrupted(Map<Place, BigInteger> registers, long address, long blocked) {}

  private static final Action NO_ACTION = new Action(DEFAULT, 0, 0);

  private final Machine machine;
  private final HostFacts facts;
  private final SystemCall call;
  private final Map<Integer, Action> actions = new HashMap<>();
  private final int[] codes = new int[COUNT + 1];

  /** By the stack pointer with which the handler starts, and so returns. */
  private final Map<Long, Interrupted> interrupted = new HashMap<>();

  private long blocked;
  private long pending;
  private long otherStack;
  private long otherStackSize;

  Signals(Machine machine, HostFacts facts, SystemCall call) {
    this.machine = machine;
    this.facts = facts;
    this.call = call;
  }

  private static long bit(int signal) {
    return 1L << signal - 1;
  }

  /** Empty if the call is none of these. */
  OptionalLong perform(String name) throws Errno {
    switch (name) {
      case "rt_sigaction" -> setAction();
      case "rt_sigprocmask" -> setMask();
      case "rt_sigpending" -> call.put(0, mask(call.struct(Long.BYTES), pending));
      case "sigaltstack" -> setStack();
      case "kill" -> send(call.integer(0) == 0 ? 1 : Math.abs(call.integer(0)), call.integer(1), 0);
      case "tkill" -> send(call.integer(0), call.integer(1), SI_TKILL);
      case "tgkill" -> send(call.integer(1), call.integer(2), SI_TKILL);
      default -> {
        return OptionalLong.empty();
      }
    }
    return OptionalLong.of(0);
  }

  /** A set of signals is an array of longs. */
  private static Struct mask(Struct struct, long mask) {
    return struct.wide() ? struct.word(mask) : struct.word(mask).word(mask >>> 32);
  }

  private static long nextMask(Struct struct) {
    return (struct.nextWord() | (struct.wide() ? 0 : struct.nextWord() << 32)) & ~UNBLOCKABLE;
  }

  private Action action(int signal) {
    return actions.getOrDefault(signal, NO_ACTION);
  }

  private void setAction() throws Errno {
    int signal = call.integer(0);
    int size = call.words(2) + Long.BYTES;
    Errno.require(signal >= 1 && signal <= COUNT && call.unsigned(3) == Long.BYTES, Errno.INVALID);
    Action old = action(signal);
    if (call.unsigned(1) != 0) {
      Errno.require((bit(signal) & UNBLOCKABLE) == 0, Errno.INVALID);
      Struct given = call.read(call.unsigned(1), size);
      actions.put(signal, new Action(given.nextWord(), given.nextWord(), nextMask(given)));
      pending &= action(signal).handler == IGNORE ? ~bit(signal) : -1;
    }
    call.offer(2, mask(call.struct(size).word(old.handler).word(old.flags), old.mask));
  }

  private void setMask() throws Errno {
    Errno.require(call.unsigned(3) == Long.BYTES, Errno.INVALID);
    long old = blocked;
    if (call.unsigned(1) != 0) {
      long given = nextMask(call.read(call.unsigned(1), Long.BYTES));
      blocked =
          switch (call.integer(0)) {
            case 0 -> old | given;
            case 1 -> old & ~given;
            case 2 -> given;
            default -> throw new Errno(Errno.INVALID);
          };
    }
    call.offer(2, mask(call.struct(Long.BYTES), old));
  }

  private void setStack() throws Errno {
    int state = otherStackSize == 0 ? SS_DISABLE : isOnOtherStack() ? SS_ONSTACK : 0;
    Struct old =
        call.struct(call.words(3))
            .word(otherStack)
            .int32(state)
            .at(call.words(2))
            .word(otherStackSize);
    if (call.unsigned(0) != 0) {
      Errno.require(state != SS_ONSTACK, Errno.NOT_PERMITTED);
      Struct given = call.read(call.unsigned(0), call.words(3));
      otherStack = given.nextWord();
      otherStackSize =
          given.bytes().getInt() == SS_DISABLE ? 0 : given.at(call.words(2)).nextWord();
    }
    call.offer(1, old);
  }

  private long stackPointer() {
    return Internals.of(machine).get(facts.place("stack"));
  }

  private boolean isOnOtherStack() {
    return Long.compareUnsigned(stackPointer() - otherStack, otherStackSize) < 0;
  }

  private void send(long process, int signal, int code) throws Errno {
    Errno.require(signal >= 0 && signal <= COUNT, Errno.INVALID);
    Errno.require(process == ProcessCalls.PROCESS_ID, Errno.NO_PROCESS);
    pending |= signal == 0 ? 0 : bit(signal);
    codes[signal] = code;
  }

  /** Delivers what has become due, once a call has its result. */
  void afterCall(int failure) {
    pending |= failure == Errno.BROKEN_PIPE ? bit(SIGPIPE) : 0;
    if ((pending & ~blocked) != 0) {
      Instruction trap = Objects.requireNonNull(machine.instructionAt(machine.pc()));
      deliver(machine.pc() + trap.form().cells());
    }
  }

  private void deliver(long resumeAt) {
    while ((pending & ~blocked) != 0) {
      int signal = Long.numberOfTrailingZeros(pending & ~blocked) + 1;
      pending &= ~bit(signal);
      long handler = action(signal).handler;
      if (handler == IGNORE || (handler == DEFAULT && (bit(signal) & HARMLESS) != 0)) {
        continue;
      } else if (handler == DEFAULT && (bit(signal) & STOPPING) != 0) {
        throw Unsupported.feature("stopping the process by a signal", null);
      } else if (handler == DEFAULT) {
        // This is how a shell reports it.
        machine.exit(128 + signal);
      } else if (!enter(
          signal, info(signal, codes[signal]).int32(ProcessCalls.PROCESS_ID), resumeAt)) {
        machine.exit(128 + SIGSEGV);
      }
      return;
    }
  }

  private Struct info(int signal, int code) {
    return call.struct(INFO_BYTES).int32(signal).int32(0).int32(code).at(call.isWide() ? 16 : 12);
  }

  /** Handlers return to the last page, which is never mapped. */
  private long returnAddress() {
    return call.memory.space.lastAddress() & -ProcessMemory.PAGE;
  }

  /** Calls a handler, unless the stack has no room. */
  private boolean enter(int signal, Struct info, long resumeAt) {
    if (!facts.has("return_address") || !call.memory.isLarge()) {
      throw Unsupported.feature(
          "calling a signal's handler", "give `host linux` a `return_address`");
    }
    Action action = action(signal);
    boolean moves = (action.flags & SA_ONSTACK) != 0 && otherStackSize != 0 && !isOnOtherStack();
    long top = (moves ? otherStack + otherStackSize : stackPointer() - RED_ZONE) - INFO_BYTES & -16;
    if (!call.memory.allows(top, INFO_BYTES, true)) {
      return false;
    }
    call.memory.write(top, info.bytes().array());
    Controls controls = Internals.of(machine);
    var registers = new IdentityHashMap<Place, BigInteger>();
    for (Place place : ListedState.of(machine.processor())) {
      if (place.meaning().write() != null) {
        registers.put(place, controls.getWide(place));
      }
    }
    interrupted.put(top, new Interrupted(registers, resumeAt, blocked));
    blocked |= action.mask | ((action.flags & SA_NODEFER) != 0 ? 0 : bit(signal));
    if ((action.flags & SA_RESETHAND) != 0) {
      actions.remove(signal);
    }
    List<Place> arguments = facts.targets("arguments");
    long[] values = {signal, top, 0};
    for (int at = 0; at < Math.min(values.length, arguments.size()); at++) {
      controls.set(arguments.get(at), values[at]);
    }
    controls.set(facts.place("stack"), top);
    controls.set(facts.place("return_address"), returnAddress());
    machine.jump(action.handler);
    return true;
  }

  /** Takes a handler's return, and the faults that have a handler. */
  @Override
  public boolean test(Fault fault) {
    if (!interrupted.isEmpty()
        && machine.pc() == returnAddress()
        && interrupted.remove(stackPointer()) instanceof Interrupted before) {
      before.registers.forEach(Internals.of(machine)::setWide);
      blocked = before.blocked;
      machine.jump(before.address);
      deliver(before.address);
      return true;
    }
    boolean illegal = fault.kind() == Fault.Kind.ILLEGAL;
    int signal = illegal ? SIGILL : SIGSEGV;
    long handler = action(signal).handler;
    if ((!illegal && fault.access() == null)
        || handler == DEFAULT
        || handler == IGNORE
        || (blocked & bit(signal)) != 0) {
      return false;
    }
    int code = !illegal && call.memory.mappings.covers(fault.address(), 1) ? 2 : 1;
    return enter(
        signal, info(signal, code).word(illegal ? machine.pc() : fault.address()), machine.pc());
  }
}
