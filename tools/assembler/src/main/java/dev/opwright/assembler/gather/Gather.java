package dev.opwright.assembler.gather;

import dev.opwright.assembler.debug.DwarfWriter;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.assembler.object.Regions;
import dev.opwright.assembler.text.Abort;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.isa.Processor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The first pass. It reads sources line by line, runs their directives in order, and encodes each
 * instruction whose operands are known. Its result is objects.
 */
public final class Gather {
  /**
   * What a reading gave.
   *
   * @param objects empty if it had to stop early
   * @param premises those that it found; unless they are the ones it was given, it counts for
   *     nothing
   */
  public record Result(List<ObjectFile> objects, Premises premises, Set<Path> filesRead) {}

  private final Context context;
  private final InputStack inputs;
  private final boolean argumentsAreDefines;
  private final Misspellings misspellings = new Misspellings();

  private Gather(Context context) {
    this.context = context;
    this.inputs = context.inputs;
    this.argumentsAreDefines = context.dialect.macros.argumentsAreDefines();
  }

  public static Result run(
      List<Source> sources,
      Premises premises,
      GatherOptions options,
      Regions regions,
      Diagnostics findings) {
    var objects = new ArrayList<ObjectFile>();
    var filesRead = new LinkedHashSet<Path>();
    boolean apart = options.dialect().separatesSources() && !sources.isEmpty();
    for (List<Source> unit : apart ? sources.stream().map(List::of).toList() : List.of(sources)) {
      var out =
          new ObjectBuilder(premises.processor(), options.dialect().arithmetic, regions, findings);
      var context = new Context(premises, options, out);
      ObjectFile object = new Gather(context).read(unit);
      filesRead.addAll(context.files.read());
      if (object == null || !context.premises.equals(premises)) {
        return new Result(List.of(), context.premises, filesRead);
      }
      objects.add(object);
    }
    return new Result(objects, premises, filesRead);
  }

  /** Reads into an object that has other contents too, and only once. */
  public static Gather into(ObjectBuilder out, Processor processor, GatherOptions options) {
    var context = new Context(new Premises(processor, Set.of()), options, out);
    context.dialect.start(context);
    return new Gather(context);
  }

  public Binding global(String word) {
    return context.names.peekGlobal(word);
  }

  public void read(Source source) {
    context.files.open(source);
    readAll();
    List.copyOf(context.states.values()).forEach(state -> state.endOfSource(context));
  }

  public boolean hasLiterals() {
    return context.pools.hasEntries();
  }

  /** Places the current section's literal pool here. */
  public void placeLiterals() {
    context.pools.place();
  }

  /** Follows the object's last source. */
  public void finish() {
    context.pools.finish();
    List.copyOf(context.states.values()).forEach(state -> state.endOfObject(context));
    context.names.finish();
    context.forecasts.finish();
    misspellings.report(context);
  }

  private @Nullable ObjectFile read(List<Source> sources) {
    try {
      context.out.setName(sources.isEmpty() ? "" : sources.getFirst().name());
      context.dialect.start(context);
      context.settings.defines().forEach(this::define);
      sources.forEach(this::read);
      finish();
      if (context.settings.debug() != GatherOptions.Debug.NONE
          && !context.dialect.writeGivenLines(context)
          && context.settings.debug() == GatherOptions.Debug.ALWAYS) {
        DwarfWriter.describeSource(context.out, context.processor.description().code());
      }
      return context.out.build();
    } catch (Abort stop) {
      context.report(stop.finding());
    } catch (Refusal refusal) {
      context.findings.addAll(refusal.findings());
    }
    return null;
  }

  private void define(String word, String value) {
    try {
      context.dialect.define(context.name(Text.of("-D", word)), Text.of("-D", value), context);
    } catch (Refusal refusal) {
      String reason = refusal.findings().getFirst().message();
      context.report(
          Diagnostic.ofBuild(
              AsmCode.BAD_SETTING, "cannot define %s as %s: %s".formatted(word, value, reason)));
    }
  }

  private void readAll() {
    while (inputs.depth() > 0) {
      try {
        step();
      } catch (Refusal refusal) {
        context.findings.addAll(refusal.findings());
        // One mistake may be met again and again in a loop, and is then only one finding.
        if (++context.mistakes > Diagnostics.MAX_KEPT) {
          throw new Abort(refusal.findings().getFirst());
        }
      }
      context.dataStart = null;
    }
  }

  /** Reads one statement. */
  private void step() {
    InputStack.Input input = inputs.top();
    Text line = context.nextLine();
    if (line == null) {
      leave(input);
      return;
    }
    boolean skipping = context.conditionals.isSkipping();
    if (!skipping && context.settings.withLines()) {
      context.out.markLineRun();
    }
    // With arguments at work, a line may not mean what it meant before.
    boolean substituted =
        !skipping && argumentsAreDefines && !context.substitution.arguments.isEmpty();
    if (substituted) {
      Text expanded = substitute(line);
      context.out.showLine(line, expanded);
      line = expanded;
    }
    Statement statement = null;
    if (!substituted
        && !skipping
        && (context.substitution.appliesTo(line) || context.dialect.macros.rewrites(line))) {
      statement = context.statements.first(line);
      Text expanded = statement.has(Trait.VERBATIM) ? line : substitute(line);
      statement = expanded == line ? statement : null;
      line = expanded;
    }
    PlainLines plain = context.instructions.plain;
    if (skipping || context.diversion != null || !context.observers.isEmpty()) {
      plain.passOver();
    } else if (plain.read(line)) {
      return;
    }
    statement = statement != null ? statement : context.statements.first(line);
    plain.wasCut(statement);
    input.rest = statement.next() < 0 ? null : line.part(statement.next(), line.end());
    if (statement.directive() instanceof Directive directive
        && directive.has(Trait.CONDITIONAL)
        && (skipping || context.diversion != null)) {
      directive.run(statement, context);
    } else if (skipping) {
      return;
    } else if (context.diversion != null) {
      context.diversion.run(statement, context);
    } else {
      run(statement);
    }
  }

  private Text substitute(Text line) {
    Text expanded = context.dialect.macros.substitute(line, context);
    inputs.spendOn(expanded, line);
    return expanded;
  }

  private void leave(InputStack.Input input) {
    context.conditionals.leaveInput(input.ended, context.findings);
    // Should the test for another round be at fault, the input is over.
    boolean wasEnded = input.ended;
    input.ended = true;
    input.ended = wasEnded || !input.repeat();
    if (input.ended) {
      inputs.pop();
    }
  }

  private void run(Statement statement) {
    for (int at = 0; at < context.observers.size(); at++) {
      context.observers.get(at).accept(statement);
    }
    Text word = statement.word();
    Directive directive =
        context.macros.use(word) instanceof Directive macro
            ? macro
            : statement.directive() != null ? statement.directive() : context.names.directive(word);
    Binding label = directive != null && directive.has(Trait.TAKES_LABEL) ? null : label(statement);
    if (directive == null) {
      if (!statement.body().isEmpty() && !context.declared.givesNickname(statement, context)) {
        instruction(context.declared.withRegisters(statement, context));
      }
      return;
    }
    context.instructions.plain.passOver();
    if (!directive.has(Trait.NEUTRAL)) {
      context.instructions.plain.forget();
    }
    context.dataStart = directive.has(Trait.DATA) ? context.sections.here() : null;
    directive.run(statement, context);
    if (label != null && directive.has(Trait.DATA) && label.value instanceof Position start) {
      long cells = context.sections.cellsFrom(start);
      label.size = cells < 0 ? null : new Literal(cells);
    }
  }

  private void instruction(Statement statement) {
    context.pools.before(statement.body());
    context.dialect.instruction(statement, context);
    context.pools.after(statement.body());
  }

  private @Nullable Binding label(Statement statement) {
    Binding label = statement.label() instanceof Text written ? context.defineLabel(written) : null;
    if (label != null && !statement.hasColon()) {
      misspellings.watch(label, statement);
    }
    return label;
  }
}
