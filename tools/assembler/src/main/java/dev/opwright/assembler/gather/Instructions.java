package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.program.Deferred;
import dev.opwright.assembler.program.Expression;
import dev.opwright.assembler.program.Fragment;
import dev.opwright.assembler.program.Instruction;
import dev.opwright.assembler.program.Name;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.program.Section;
import dev.opwright.assembler.program.Tail;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.encode.Lengths;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.encode.Matcher;
import dev.opwright.isa.encode.ShapeMatcher;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Matches instructions, and encodes at once those whose operands are known. */
final class Instructions {
  private static final int REVISIT_EVERY = 256;

  private final Gather gather;
  private final Program program;
  private final Matcher matcher;
  private final ShapeMatcher shapes;
  private final boolean usesHash;
  private final List<Diagnostic> warnings = new ArrayList<>();
  private @Nullable Match current;

  /** How much of the deferred work has had its second try. */
  private int revisited;

  /** The last section that was found fit for instructions. */
  private @Nullable Section checked;

  Instructions(Gather gather, Program program) {
    this.gather = gather;
    this.program = program;
    this.matcher = program.processor.matcher();
    var reserved = new HashSet<>(Grammar.words());
    reserved.addAll(Terms.QUESTIONS);
    for (var modifier : program.description.assembly().modifiers()) {
      reserved.addAll(List.of(modifier.name().toLowerCase(Locale.ROOT).split("[^\\w.]+")));
    }
    this.shapes = new ShapeMatcher(matcher, gather.parser, reserved);
    this.usesHash = matcher.uses('#');
  }

  boolean usesHash() {
    return usesHash;
  }

  boolean isMnemonic(String word) {
    return matcher.startsStatement(word) || gather.options.startsLine(word);
  }

  boolean matches(Text text) {
    return match(text) != null;
  }

  private @Nullable Match match(Text text) {
    return match(text, gather.options.off());
  }

  @Nullable Match match(Text text, Set<String> optionsOff) {
    return shapes.match(text.chars(), text.start(), text.end(), optionsOff);
  }

  /** Whether the expression that is being parsed is an operand of a jump or a call. */
  boolean isJumping() {
    Form form = current == null ? null : current.candidates().getFirst().form();
    Behaviour behaviour = form == null ? null : form.behaviour();
    return behaviour != null
        && Stmt.all(behaviour.body()).stream().anyMatch(Stmt.Jump.class::isInstance);
  }

  void read(Statement statement) {
    Text text = statement.body();
    Match match = match(text);
    if (match != null) {
      add(text, match, null);
      return;
    }
    gather.repeated.passOver();
    if (gather.options.setByLine(text)) {
      gather.repeated.forget();
      return;
    }
    var habits = new Habits(gather);
    List<Text> lines = habits.reread(statement);
    if (lines.isEmpty()) {
      throw new Mismatch(gather, habits).explain(text, statement.word());
    }
    lines.forEach(line -> add(line, Objects.requireNonNull(match(line)), null));
  }

  /** {@code .encoding BYTES INSTRUCTION}: the instruction, encoded in the way those bytes are. */
  void readForced(Statement statement) {
    Text operands = statement.operands();
    Text digits = gather.syntax.firstWord(operands);
    Text text = operands.after(digits.end());
    byte[] sample = Data.hexBytes(digits, digits.toString());
    Form form = program.processor.decoder().form(sample, 0, sample.length);
    if (form == null || form.length() != sample.length) {
      throw digits.mistake(AsmCode.NO_SUCH_FORM, "these bytes are not one instruction");
    }
    Match match = matcher.match(text.chars(), text.start(), text.end(), gather.parser, form);
    if (match == null) {
      throw text.mistake(
          AsmCode.NO_SUCH_FORM, "the bytes " + digits + " are `" + form + "`, which this is not");
    }
    add(text, match, sample);
  }

  /** Adds the bytes that a line gave before; false if it has to be read. */
  boolean repeat(Text line) {
    byte[] bytes = gather.repeated.find(line);
    if (bytes == null || gather.sections.fragment().section != checked) {
      return false;
    }
    gather.definitions.instructionFollows(null);
    gather.sections.add(bytes, line, true);
    return true;
  }

  private void add(Text text, Match match, byte @Nullable [] sample) {
    Sections sections = gather.sections;
    Fragment fragment = sections.fragment();
    if (fragment.section != checked) {
      requireCode(fragment.section, text);
    }
    gather.parser.lookedAround = false;
    var instruction = new Instruction(text, match, arguments(text, match), sample);
    gather.evaluator.begin();
    long[] values = instruction.values(gather.evaluator);
    if (gather.evaluator.isFinal()
        && !fragment.relocatable
        && encodeNow(instruction, values, fragment) instanceof byte[] bytes) {
      sections.add(bytes, text, true);
      return;
    }
    Lengths lengths = program.encodings.lengths(instruction);
    if (lengths.areEqual()) {
      int position = sections.reserve(lengths.least(), text, true);
      program.deferred.add(new Deferred.Code(fragment, position, lengths.least(), instruction));
      if (program.deferred.size() - revisited >= REVISIT_EVERY) {
        revisit();
      }
    } else {
      int cellBytes = fragment.section.cellBytes;
      int most = lengths.most() / cellBytes;
      // What starts at its longest has no bound, so that decide still tries it.
      sections.end(
          assumesLongest(instruction)
              ? new Tail.Growing(instruction, most, Integer.MAX_VALUE)
              : new Tail.Growing(instruction, lengths.least() / cellBytes, most));
    }
  }

  /** Ca65 reads a source once, so it takes a name further down for a full address. */
  private boolean assumesLongest(Instruction instruction) {
    return gather.syntax.is(Dialect.CA65)
        && gather.evaluator.missing() instanceof Name unknown
        && !gather.definitions.isDeclaredShort(unknown)
        && instruction.match().candidates().stream().allMatch(it -> it.form() != null)
        && !(instruction.arguments()[0] instanceof Expression.Prefix(var operator, _)
            && operator.takesByte());
  }

  /** Null if the instruction has to wait for its address, or for emit to report it. */
  private byte @Nullable [] encodeNow(Instruction instruction, long[] values, Fragment fragment) {
    boolean literal = !gather.parser.lookedAround;
    byte[] bytes =
        literal || !fragment.settled ? program.encodings.encodeAnywhere(instruction, values) : null;
    if (bytes != null && literal) {
      gather.repeated.remember(bytes);
    } else if (bytes == null && fragment.settled) {
      long address = fragment.addressAt(fragment.to);
      if (program.encodings.encode(instruction, values, address, 0, warnings)
          instanceof Encoding.Bytes found) {
        bytes = found.bytes();
        warnings.forEach(program.findings::add);
      }
      warnings.clear();
    }
    return bytes;
  }

  /** Most labels further down are near, so most lines that wait for one need not be kept long. */
  private void revisit() {
    program.deferred.subList(revisited, program.deferred.size()).removeIf(this::complete);
    revisited = program.deferred.size();
  }

  private boolean complete(Deferred work) {
    if (!(work instanceof Deferred.Code code)
        || !code.fragment().settled
        || code.fragment().relocatable) {
      return false;
    }
    gather.evaluator.begin();
    long[] values = code.instruction().values(gather.evaluator);
    long address = code.fragment().addressAt(code.position());
    boolean done = false;
    if (gather.evaluator.isFinal()
        && program.encodings.encode(code.instruction(), values, address, code.length(), warnings)
            instanceof Encoding.Bytes(byte[] bytes)
        && warnings.isEmpty()) {
      System.arraycopy(bytes, 0, program.bytes, code.position(), code.length());
      done = true;
    }
    warnings.clear();
    return done;
  }

  private void requireCode(Section section, Text place) {
    if (section.reservesOnly()
        || section.area.memory().cellBits() != program.description.code().cellBits()) {
      throw place.mistake(
          AsmCode.BAD_REGION, "section `" + section.name + "` cannot hold instructions");
    }
    checked = section;
  }

  Expression[] arguments(Text text, Match match) {
    var arguments = new Expression[match.arguments().size()];
    gather.parser.modified = null;
    current = match;
    try {
      for (int at = 0; at < arguments.length; at++) {
        Match.Argument argument = match.arguments().get(at);
        Text written = text.part(argument.start(), argument.end());
        if (argument.isFloat()) {
          arguments[at] = new Expression.Literal(Double.doubleToLongBits(Data.fraction(written)));
        } else {
          arguments[at] = written.isEmpty() ? Expression.ZERO : gather.parser.parse(written);
        }
      }
    } finally {
      current = null;
    }
    gather.definitions.instructionFollows(gather.parser.modified);
    return arguments;
  }
}
