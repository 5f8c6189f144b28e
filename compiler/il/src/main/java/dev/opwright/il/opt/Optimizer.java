package dev.opwright.il.opt;

import dev.opwright.il.Builtin;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Linkage;
import dev.opwright.il.Program;
import dev.opwright.il.Type;
import dev.opwright.passes.Observer;
import dev.opwright.passes.Pass;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The pipeline. In what it gives, every function is SSA, its blocks are reachable and in reverse
 * postorder, and a long temporary stands for a word only as the operand of a {@code copy}.
 */
public final class Optimizer {
  /** A function with more instructions than this goes without threading and the loop passes. */
  private static final int HUGE = 20_000;

  /**
   * What the code is for.
   *
   * @param forSize whether no pass may make it longer
   * @param registers how many values the processor keeps at hand
   */
  public record Goals(boolean forSize, int registers) {
    public static final Goals USUAL = new Goals(false, 16);
  }

  private Optimizer() {}

  /** Optimises a checked program. Local definitions that nothing mentions any more are dropped. */
  public static Program optimize(Program program) {
    return optimize(program, Goals.USUAL);
  }

  public static Program optimize(Program program, Goals goals) {
    return optimize(program, goals, Observer.NONE);
  }

  /** The same, telling an observer of each function after each pass. */
  public static Program optimize(Program program, Goals goals, Observer observer) {
    int bits = program.pointerBits();
    Type pointer = program.pointerType();
    var inliner = new Inliner(program, goals);
    var ssa = pass("ssa", function -> Ssa.construct(function, pointer));
    var slots = pass("slots", function -> SlotPromotion.promote(function, pointer));
    var constants = pass("constants", ConstantPropagation::propagate);
    var numbering = pass("numbering", function -> ValueNumbering.apply(function, bits));
    var deadCode = pass("dead code", DeadCode::remove);
    var branches = pass("branches", BranchFolding::simplify);
    var preheaders = pass("preheaders", LoopRotation::addPreheaders);
    var threading =
        pass("threading", function -> JumpThreading.apply(function, pointer, goals.forSize));
    var tidy =
        Pass.chain(
            List.of(
                pass(
                    "constant loads",
                    new ConstantLoads(program, it -> it.linkage().is(Linkage.Attribute.CONSTANT))
                        ::apply),
                constants,
                numbering,
                deadCode,
                branches));

    var early = Pass.chain(List.of(slots, ssa, tidy));
    var afterInlining =
        Pass.chain(
            List.of(
                ssa,
                ifChanged(
                    pass("numbering", it -> hasSlots(it) ? ValueNumbering.apply(it, bits) : it)
                        .then(slots),
                    ssa,
                    observer),
                tidy));

    var loops =
        Pass.chain(
            List.of(
                preheaders,
                ifChanged(
                    pass("inversion", function -> LoopRotation.invert(function, goals.forSize)),
                    Pass.chain(List.of(ssa, tidy, threading, preheaders)),
                    observer),
                pass(
                    "invariants",
                    function -> LoopInvariants.hoist(function, bits, goals.registers)),
                pass("promotion", function -> StorePromotion.apply(function, bits, goals)),
                ifChanged(
                    pass("induction", function -> InductionVariables.reduce(function, bits, goals)),
                    deadCode,
                    observer),
                pass("exit tests", function -> ExitTests.replace(function, bits, goals)),
                tidy));
    var late =
        Pass.chain(
            List.of(
                ifChanged(
                    pass("strength", function -> StrengthReduction.reduce(function, bits)),
                    numbering,
                    observer),
                pass("sinking", Sinking::apply),
                deadCode,
                pass("steps", LateSteps::apply),
                branches));

    var halfway = new ArrayList<Function>();
    var optimized = new ConcurrentHashMap<String, Definition>();
    List<Function> sources = CallGraph.calleesFirst(program);
    // No pass knows of the way from `longjmp` back into a function.
    Predicate<Function> resumes = Builtin.SETJMP::isCalledBy;
    each(sources, observer)
        .map(it -> resumes.test(it) ? normalize(it, pointer) : early.run(it, observer))
        .forEach(it -> optimized.put(it.name(), it));
    var known = new ConstantArguments(program.with(inUse(program, optimized)));
    var arguments = pass("arguments", it -> known.apply(known.withoutThem(it)));
    for (Function source : sources.stream().filter(resumes.negate()).toList()) {
      Function plain = (Function) Objects.requireNonNull(optimized.get(source.name()));
      Function inlined =
          pass("inlining", inliner::expandCalls).run(arguments.run(plain, observer), observer);
      Function function = inlined == plain ? plain : afterInlining.run(inlined, observer);
      boolean threads = function.blocks().size() > 1 && function.size() <= HUGE;
      Function threaded = threads ? threading.run(function, observer) : function;
      function = threaded == function ? function : tidy.run(threaded, observer);
      inliner.offer(function);
      halfway.add(function);
    }
    halfway.forEach(it -> optimized.put(it.name(), it));
    Program rest = program.with(inUse(program, optimized));
    var unwritten = pass("unwritten", ConstantLoads.ofUnwritten(rest)::apply);
    Set<String> used =
        rest.definitions().stream().map(Definition::name).collect(Collectors.toSet());
    halfway.removeIf(it -> !used.contains(it.name()));
    // From here on no function depends on another.
    each(halfway, observer)
        .map(
            it ->
                unwritten.run(it, observer) instanceof Function folded && folded != it
                    ? tidy.run(folded, observer)
                    : it)
        .map(it -> it.size() <= HUGE && LoopRotation.hasCycle(it) ? loops.run(it, observer) : it)
        .map(it -> late.run(it, observer))
        .forEach(it -> optimized.put(it.name(), it));
    return program.with(inUse(program, optimized));
  }

  /** A pass, and what clears up after it unless it gives back the same object. */
  private static Pass<Function, Function> ifChanged(
      Pass<Function, Function> first, Pass<Function, Function> then, Observer observer) {
    return pass(
        "change",
        it ->
            first.run(it, observer) instanceof Function changed && changed != it
                ? then.run(changed, observer)
                : it);
  }

  private static boolean hasSlots(Function function) {
    return function.blocks().getFirst().body().stream()
        .anyMatch(Instruction.Alloc.class::isInstance);
  }

  private static Stream<Function> each(List<Function> functions, Observer observer) {
    return observer == Observer.NONE ? functions.parallelStream() : functions.stream();
  }

  private static List<Definition> inUse(Program program, Map<String, Definition> changed) {
    return CallGraph.withoutUnused(
        program.definitions().stream().map(it -> changed.getOrDefault(it.name(), it)).toList());
  }

  /** Gives a function the form that the pipeline promises, and changes nothing else. */
  public static Function normalize(Function function, Type pointer) {
    return Ssa.construct(function, pointer);
  }

  private static Pass<Function, Function> pass(String name, UnaryOperator<Function> step) {
    return Pass.of(name, step);
  }
}
