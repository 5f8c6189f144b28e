package dev.opwright.il.run;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.il.Builtin;
import dev.opwright.il.Function;
import dev.opwright.il.IlCode;
import dev.opwright.il.Instruction;
import dev.opwright.il.Program;
import dev.opwright.il.SourceMap;
import dev.opwright.il.Type;
import dev.opwright.il.run.Bytecode.CallSite;
import dev.opwright.il.run.Bytecode.Routine;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Runs a checked, linked program from {@code main}. One array holds the constants and then the
 * frames, each being registers below its frame pointer and a link to its caller above.
 */
public final class Interpreter {
  private static final int MAX_REGISTERS = 1 << 24;
  private static final int VARIADIC_SLOT = 8;

  // A frame's link.
  private static final int RETURN_PC = 0;
  private static final int CALLER_FRAME = 1;
  private static final int CALLER_STACK = 2;
  private static final int RESULT_INDEX = 3;
  private static final int VARIADICS = 4;
  private static final int LINK_SIZE = 5;

  /** How many steps run between returns to the outer loop, which lets the JVM compile the inner. */
  private static final int SLICE = 1 << 14;

  private final Memory memory;
  private final Primitives primitives;
  private final int[] code;
  private final Object[] origins;
  private final Routine[] routines;
  private final CallSite[] sites;
  private long[] registers;
  private int counter;
  private int frame;
  private long steps;

  private Interpreter(Image image, Host host, Primitives primitives) {
    this.memory = image.memory;
    this.primitives = primitives;
    var bytecode = new Bytecode();
    startUp(image, host.arguments(), bytecode);
    for (Function function : image.functions) {
      bytecode.routines.add(new Decoder(function, image, bytecode).decode());
    }
    code = bytecode.code();
    origins = bytecode.origins.toArray();
    routines = bytecode.routines.toArray(new Routine[0]);
    sites = bytecode.sites.toArray(new CallSite[0]);
    long[] constants = bytecode.constants();
    frame = constants.length + 1;
    registers = Arrays.copyOf(constants, frame + (1 << 12));
  }

  /**
   * Runs until {@code main} returns or the guest calls {@code _exit}.
   *
   * @throws Refusal if the guest faults, or needs more than {@code maxSteps}
   */
  public static Outcome run(Program program, Host host, long maxSteps) {
    try {
      var image = new Image(BlankAssembly.remove(program));
      try (var primitives = new Primitives(host, image.memory)) {
        return new Interpreter(image, host, primitives).run(program.places(), maxSteps);
      }
    } catch (Fault fault) {
      throw new Refusal(Diagnostic.ofBuild(fault.code, String.valueOf(fault.getMessage())));
    }
  }

  /** Lays out {@code argv}, and emits {@code _exit(main(argc, argv))}. */
  private void startUp(Image image, List<String> arguments, Bytecode out) {
    int size = memory.pointerSize();
    // The list ends with null, and an empty environment follows it.
    long list = memory.push((arguments.size() + 2L) * size, 16);
    for (int i = 0; i < arguments.size(); i++) {
      byte[] text = (arguments.get(i) + "\0").getBytes(UTF_8);
      long address = memory.push(text.length, 1);
      memory.view(address, text.length).put(text);
      memory.store(list + (long) i * size, size, address);
    }
    long environment = list + (arguments.size() + 1L) * size;
    int[] passed = {out.constant(arguments.size()), out.constant(list), out.constant(environment)};
    int status = -1;
    out.sites.add(new CallSite(passed, Bytecode.ZERO, status));
    out.sites.add(new CallSite(new int[] {status}, Bytecode.ZERO, status));
    out.emit(image, Opcode.CALL, 0, out.constant(image.addressOf("main")), Bytecode.ZERO);
    out.emit(image, Opcode.CALL, 1, out.constant(Image.EXIT_ADDRESS), Bytecode.ZERO);
  }

  private Outcome run(SourceMap places, long maxSteps) {
    try {
      while (steps < maxSteps) {
        execute((int) Math.min(SLICE, maxSteps - steps));
        primitives.flush();
      }
      counter += Opcode.WIDTH;
      throw new Fault(IlCode.STEP_LIMIT, "stopped after " + maxSteps + " steps");
    } catch (Primitives.Exit exit) {
      return new Outcome(exit.status, steps);
    } catch (Fault fault) {
      int at = counter - Opcode.WIDTH;
      String where = "";
      for (Routine routine : routines) {
        where = routine.entry() <= at ? " in `$" + routine.function().name() + "`" : where;
      }
      var place = places.of(origins[at / Opcode.WIDTH]);
      throw new Refusal(SourceMap.finding(fault.code, place, fault.getMessage() + where));
    }
  }

  /** Without a branch: registers are negative and add the frame pointer, constants do not. */
  private static int index(int operand, int fp) {
    return operand + (fp & operand >> 31);
  }

  private void execute(int budget) {
    int[] code = this.code;
    Memory memory = this.memory;
    long[] r = registers;
    int pc = counter;
    int fp = frame;
    int left = budget;
    try {
      while (left > 0) {
        left--;
        int opcode = code[pc];
        int d = code[pc + 1];
        long x = r[index(code[pc + 2], fp)];
        long y = r[index(code[pc + 3], fp)];
        pc += Opcode.WIDTH;
        switch (opcode) {
          case Opcode.ADD -> r[fp + d] = x + y;
          case Opcode.SUB -> r[fp + d] = x - y;
          case Opcode.MUL -> r[fp + d] = x * y;
          case Opcode.AND -> r[fp + d] = x & y;
          case Opcode.OR -> r[fp + d] = x | y;
          case Opcode.XOR -> r[fp + d] = x ^ y;
          case Opcode.SHL_W -> r[fp + d] = x << (y & 31);
          case Opcode.SHR_W -> r[fp + d] = (x & 0xffffffffL) >>> (y & 31);
          case Opcode.SAR_W -> r[fp + d] = (int) x >> y;
          case Opcode.SHL_L -> r[fp + d] = x << y;
          case Opcode.SHR_L -> r[fp + d] = x >>> y;
          case Opcode.SAR_L -> r[fp + d] = x >> y;
          case Opcode.ADD_D -> r[fp + d] = bits(real(x) + real(y));
          case Opcode.SUB_D -> r[fp + d] = bits(real(x) - real(y));
          case Opcode.MUL_D -> r[fp + d] = bits(real(x) * real(y));
          case Opcode.DIV_D -> r[fp + d] = bits(real(x) / real(y));
          case Opcode.EXTEND -> r[fp + d] = x << y >> y;
          case Opcode.EQ_W -> r[fp + d] = (int) x == (int) y ? 1 : 0;
          case Opcode.NE_W -> r[fp + d] = (int) x != (int) y ? 1 : 0;
          case Opcode.LT_W -> r[fp + d] = (int) x < (int) y ? 1 : 0;
          case Opcode.LE_W -> r[fp + d] = (int) x <= (int) y ? 1 : 0;
          case Opcode.LOAD_SB -> r[fp + d] = memory.load8(x + y);
          case Opcode.LOAD_UB -> r[fp + d] = memory.load8(x + y) & 0xff;
          case Opcode.LOAD_SH -> r[fp + d] = memory.load16(x + y);
          case Opcode.LOAD_UH -> r[fp + d] = memory.load16(x + y) & 0xffff;
          case Opcode.LOAD_SW -> r[fp + d] = memory.load32(x + y);
          case Opcode.LOAD_UW -> r[fp + d] = memory.load32(x + y) & 0xffffffffL;
          case Opcode.LOAD_L -> r[fp + d] = memory.load64(x + y);
          case Opcode.STORE_B -> memory.store8(x + y, r[index(d, fp)]);
          case Opcode.STORE_H -> memory.store16(x + y, r[index(d, fp)]);
          case Opcode.STORE_W -> memory.store32(x + y, r[index(d, fp)]);
          case Opcode.STORE_L -> memory.store64(x + y, r[index(d, fp)]);
          case Opcode.IF_EQ_W -> pc = (int) x == (int) y ? d : pc;
          case Opcode.IF_NE_W -> pc = (int) x != (int) y ? d : pc;
          case Opcode.IF_LT_W -> pc = (int) x < (int) y ? d : pc;
          case Opcode.IF_LE_W -> pc = (int) x <= (int) y ? d : pc;
          case Opcode.IF_ULT_W -> pc = Integer.compareUnsigned((int) x, (int) y) < 0 ? d : pc;
          case Opcode.IF_ULE_W -> pc = Integer.compareUnsigned((int) x, (int) y) <= 0 ? d : pc;
          case Opcode.IF_EQ_L -> pc = x == y ? d : pc;
          case Opcode.IF_NE_L -> pc = x != y ? d : pc;
          case Opcode.IF_LT_L -> pc = x < y ? d : pc;
          case Opcode.IF_LE_L -> pc = x <= y ? d : pc;
          case Opcode.IF_ULT_L -> pc = Long.compareUnsigned(x, y) < 0 ? d : pc;
          case Opcode.IF_ULE_L -> pc = Long.compareUnsigned(x, y) <= 0 ? d : pc;
          case Opcode.GOTO -> pc = d;
          case Opcode.TABLE -> pc = code[pc + entry((int) x, d) * Opcode.WIDTH + 1];
          case Opcode.CALL -> {
            pc = call(sites[d], x, pc, fp);
            fp = frame;
            r = registers;
          }
          case Opcode.RETURN -> {
            r[(int) r[fp + RESULT_INDEX]] = x;
            memory.release((int) r[fp + CALLER_STACK]);
            pc = (int) r[fp + RETURN_PC];
            fp = (int) r[fp + CALLER_FRAME];
          }
          case Opcode.ALLOC -> r[fp + d] = memory.push(x, (int) y);
          case Opcode.BLIT -> memory.copy(x, y, d);
          case Opcode.COPY_RESULT -> memory.copyResult(x, y, d);
          case Opcode.VA_START -> memory.store(x, memory.pointerSize(), r[fp + VARIADICS]);
          case Opcode.VA_ARG -> r[fp + d] = nextVariadic(x);
          case Opcode.GENERAL -> r[fp + d] = evaluate(origins[pc / Opcode.WIDTH - 1], x, y);
          default -> throw new Fault(IlCode.HALTED, "reached `hlt`");
        }
      }
    } finally {
      counter = pc;
      frame = fp;
      steps += budget - left;
    }
  }

  private static int entry(int index, int count) {
    if (index < 0 || index >= count) {
      throw new Fault(IlCode.HALTED, "`jtab` has no entry " + index);
    }
    return index;
  }

  private static double real(long bits) {
    return longBitsToDouble(bits);
  }

  private static long bits(double real) {
    return doubleToRawLongBits(real);
  }

  private static long evaluate(Object instruction, long x, long y) {
    if (instruction instanceof Instruction.BinaryOp binary) {
      Type type = binary.result().type();
      if (!binary.op().isDefined(type, x, y)) {
        boolean byZero = type.normalize(y) == 0;
        throw new Fault(IlCode.DIVISION_FAULT, byZero ? "division by zero" : "division overflows");
      }
      return binary.op().apply(type, x, y);
    }
    if (instruction instanceof Instruction.Compare compare) {
      return compare.relation().holds(compare.type(), x, y) ? 1 : 0;
    }
    var unary = (Instruction.UnaryOp) instruction;
    return unary.op().apply(unary.result().type(), x);
  }

  private long nextVariadic(long list) {
    long slot = memory.loadPointer(list);
    memory.store(list, memory.pointerSize(), slot + VARIADIC_SLOT);
    return memory.load64(slot);
  }

  /** Enters a callee, leaving its frame pointer in {@link #frame}, and gives where to go on. */
  private int call(CallSite site, long address, int returnPc, int fp) {
    long number = memory.unsigned(address) - Image.FIRST_FUNCTION;
    if (number < 0 && number >= Image.FIRST_BUILTIN - Image.FIRST_FUNCTION) {
      return callBuiltin(
          Builtin.values()[(int) number + Image.FIRST_FUNCTION - Image.FIRST_BUILTIN],
          site,
          returnPc,
          fp);
    } else if (number < 0 || number >= routines.length) {
      callPrimitive(site, memory.unsigned(address), fp);
      frame = fp;
      return returnPc;
    }
    Routine routine = routines[(int) number];
    int callee = fp + LINK_SIZE + routine.frameSize();
    if (callee + LINK_SIZE > registers.length) {
      grow(callee + LINK_SIZE);
    }
    long[] r = registers;
    r[callee + RETURN_PC] = returnPc;
    r[callee + CALLER_FRAME] = fp;
    r[callee + CALLER_STACK] = memory.stackPointer();
    r[callee + RESULT_INDEX] = fp + (long) site.result();
    r[callee + routine.environment()] = r[index(site.environment(), fp)];
    int[] parameters = routine.parameters();
    for (int i = 0; i < parameters.length; i++) {
      r[callee + parameters[i]] = argument(site, i, fp);
    }
    if (routine.function().variadic()) {
      int count = Math.max(0, site.arguments().length - parameters.length);
      long slots = memory.push((long) count * VARIADIC_SLOT, VARIADIC_SLOT);
      for (int i = 0; i < count; i++) {
        memory.store64(slots + (long) i * VARIADIC_SLOT, argument(site, parameters.length + i, fp));
      }
      r[callee + VARIADICS] = slots;
    }
    frame = callee;
    return routine.entry();
  }

  private long argument(CallSite site, int position, int fp) {
    int[] arguments = site.arguments();
    return position < arguments.length ? registers[index(arguments[position], fp)] : 0;
  }

  private int callBuiltin(Builtin builtin, CallSite site, int returnPc, int fp) {
    long first = argument(site, 0, fp);
    frame = fp;
    switch (builtin) {
      case SETJMP -> {
        memory
            .view(first, 12)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(returnPc)
            .putInt(fp)
            .putInt(memory.stackPointer());
        registers[fp + site.result()] = 0;
      }
      case LONGJMP -> {
        ByteBuffer saved = memory.view(first, 12).order(ByteOrder.LITTLE_ENDIAN);
        int target = saved.getInt();
        if (!isActive(saved.getInt(4), target, fp)) {
          throw new Fault(IlCode.BAD_CALL, "`longjmp` has no active `setjmp` to go to");
        }
        frame = saved.getInt();
        registers[frame + sites[code[target - Opcode.WIDTH + 1]].result()] = argument(site, 1, fp);
        restoreStack(saved.getInt());
        return target;
      }
      case STACK_SAVE -> registers[fp + site.result()] = memory.stackPointer();
      case STACK_RESTORE -> restoreStack(memory.unsigned(first));
      case NEXT_OUTPUT -> throw new Fault(IlCode.BAD_CALL, "no inline assembly gives an output");
    }
    return returnPc;
  }

  /** Whether a frame is among the callers, and its function has a call that returns to a place. */
  private boolean isActive(int wanted, int place, int fp) {
    int at = fp;
    int pc = place;
    while (at > wanted && registers[at + CALLER_FRAME] < at && registers[at + RETURN_PC] > 0) {
      pc = (int) registers[at + RETURN_PC];
      at = (int) registers[at + CALLER_FRAME];
    }
    return at == wanted
        && place > 0
        && place % Opcode.WIDTH == 0
        && place / Opcode.WIDTH < origins.length
        && code[place - Opcode.WIDTH] == Opcode.CALL
        && routineAt(pc) == routineAt(place);
  }

  private int routineAt(int pc) {
    int found =
        Arrays.binarySearch(
            routines,
            new Routine(routines[0].function(), pc, 0, new int[0], 0),
            Comparator.comparingInt(Routine::entry));
    return found >= 0 ? found : -found - 2;
  }

  private void restoreStack(long level) {
    if (level < memory.stackPointer() || level > memory.dataStart()) {
      throw new Fault(IlCode.MEMORY_FAULT, "the stack never had the level 0x%x".formatted(level));
    }
    memory.release((int) level);
  }

  private void callPrimitive(CallSite site, long address, int fp) {
    if (address < Image.FIRST_PRIMITIVE || address >= Image.FIRST_BUILTIN) {
      throw new Fault(IlCode.BAD_CALL, "called 0x%x, which is not a function,".formatted(address));
    }
    registers[fp + site.result()] =
        primitives.call(
            Image.PRIMITIVES.get((int) address - Image.FIRST_PRIMITIVE),
            at -> argument(site, at, fp));
  }

  private void grow(int needed) {
    if (needed > MAX_REGISTERS) {
      throw new Fault(IlCode.STACK_OVERFLOW, "stack overflow");
    }
    registers = Arrays.copyOf(registers, Math.min(MAX_REGISTERS, 2 * needed));
  }
}
