package dev.opwright.assembler.gather;

import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Instruction;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.assembler.text.Numerals;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.encode.Candidate;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.encode.Matcher;
import dev.opwright.isa.encode.ShapeMatcher;
import dev.opwright.isa.model.Alias;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Matches statements against the description's templates, and adds them to the object. */
public final class Instructions {
  public final PlainLines plain;

  private final Matcher matcher;
  private final ShapeMatcher shapes;
  private final ExpressionParser parser;
  private final Options options;
  private final ObjectBuilder out;
  private final @Nullable Relaxation relaxation;
  private final Pools pools;
  private final List<String> plainWords;
  private @Nullable Match current;
  private @Nullable Match latest;

  Instructions(Context context) {
    Processor processor = context.processor;
    this.pools = context.pools;
    this.matcher = processor.matcher();
    this.parser = context.parser;
    this.shapes = new ShapeMatcher(matcher, parser, parser.reservedWords());
    this.plain = new PlainLines(context, shapes, parser.plainNumbers);
    this.options = context.options;
    this.out = context.out;
    this.plainWords = context.dialect.plainWords(processor.description());
    this.relaxation =
        out.sections().regions().isFloating() ? Relaxation.of(processor.description()) : null;
  }

  public boolean isMnemonic(String word) {
    return matcher.startsStatement(word) && !isPlainWord(word) || options.startsLine(word);
  }

  /** Whether a word is a name in this dialect, though the description has it as a mnemonic. */
  public boolean isPlainWord(String word) {
    return !plainWords.isEmpty() && plainWords.contains(word.toLowerCase(Locale.ROOT));
  }

  public boolean matches(Text text) {
    return match(text) != null;
  }

  public @Nullable Match match(Text text) {
    return match(text, options.off());
  }

  public @Nullable Match match(Text text, Set<String> optionsOff) {
    return shapes.match(text.chars(), text.start(), text.end(), optionsOff);
  }

  /** Whether the expression that is being parsed is an operand of a jump or a call. */
  public boolean isJumping() {
    return current != null && jumps(current);
  }

  public static boolean jumps(Match match) {
    Form form = match.candidates().getFirst().form();
    Behaviour behaviour = form == null ? null : form.behaviour();
    return behaviour != null
        && Stmt.all(behaviour.body()).stream().anyMatch(Stmt.Jump.class::isInstance);
  }

  /** Reads a statement just as it is written; false if it is no instruction and sets no switch. */
  public boolean read(Statement statement) {
    Text text = statement.body();
    if (relaxation != null
        && relaxation.apply(statement, options.off()) instanceof Text open
        && add(open)) {
      plain.passOver();
      return true;
    } else if (match(text) instanceof Match match) {
      addLine(parse(text, match, null));
      return true;
    }
    plain.passOver();
    boolean sets = options.setByLine(text);
    if (sets) {
      plain.forget();
    }
    return sets;
  }

  /** Adds the instruction that was just parsed, and is all that its line gives. */
  public void addLine(Instruction instruction) {
    plain.wasRead(instruction);
    add(instruction);
  }

  public void add(Instruction instruction) {
    if (!addLiteral(instruction)) {
      out.instruction(instruction);
    }
  }

  /** Adds text that a dialect has made of a statement; false if it is no instruction. */
  public boolean add(Text text) {
    Match match = match(text);
    if (match != null) {
      add(parse(text, match, null));
    }
    return match != null;
  }

  private boolean addLiteral(Instruction instruction) {
    Candidate first = instruction.candidates().getFirst();
    if (first.alias() instanceof Alias alias && alias.pooled() >= 0) {
      pools.load(instruction, first, alias);
      return true;
    }
    return false;
  }

  /** Whether the last instruction loads from a literal pool. */
  boolean loadedLiteral() {
    return latest != null
        && latest.candidates().getFirst().alias() instanceof Alias alias
        && alias.pooled() >= 0;
  }

  /**
   * Whether the last instruction acts on the one after it, so that nothing may come between them.
   */
  boolean bindsNext() {
    return latest != null
        && latest.candidates().getFirst().form() instanceof Form form
        && form.behaviour() instanceof Behaviour behaviour
        && Stmt.all(behaviour.body()).stream()
            .anyMatch(
                it ->
                    it instanceof Stmt.Jump jump
                        ? jump.delayed()
                        : it instanceof Stmt.Control
                            && it != Stmt.Control.STOP
                            && it != Stmt.Control.WAIT);
  }

  /** The fewest bytes of the instruction whose operand is being parsed; 0 outside one. */
  public int currentLength() {
    return current == null ? 0 : current.shortest();
  }

  /** The arguments of the instruction whose operand is being parsed; none outside one. */
  public List<Match.Argument> currentArguments() {
    return current == null ? List.of() : current.arguments();
  }

  /** Parses the operands. {@code sample} has the bytes whose encoding the source forces. */
  public Instruction parse(Text text, Match match, byte @Nullable [] sample) {
    List<Match.Argument> bounds = match.arguments();
    var arguments = new Expression[bounds.size()];

    current = match;
    latest = match;
    try {
      for (int at = 0; at < arguments.length; at++) {
        Match.Argument argument = bounds.get(at);
        Text written = text.part(argument.start(), argument.end());
        arguments[at] =
            argument.isFloat()
                ? new Literal(
                    Double.doubleToLongBits(Double.parseDouble(Numerals.fraction(written))))
                : written.isEmpty() ? Expression.ZERO : parser.parse(written);
      }
    } finally {
      current = null;
    }
    return new Instruction(text, match, arguments, sample);
  }
}
