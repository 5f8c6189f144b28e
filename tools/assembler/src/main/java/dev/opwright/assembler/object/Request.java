package dev.opwright.assembler.object;

import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What an object asks of the linker, beside placing it. */
public sealed interface Request {
  Text place();

  /** Reports a finding of this code unless the condition holds with the final addresses. */
  record Assertion(
      Text place, int fragment, Expression condition, AsmCode code, @Nullable String message)
      implements Request {}

  /** Reports a message, whose parts are strings and expressions. */
  record Message(Text place, int fragment, AsmCode code, List<Object> parts) implements Request {}

  /**
   * Writes memory as a file, as the fragments before {@code fragment} have left it.
   *
   * @param length null for all that follows the start
   */
  record Save(Text place, int fragment, String file, Expression start, @Nullable Expression length)
      implements Request {}

  /**
   * Further files, by their names, that are made of the linked program.
   *
   * @param areFallback whether they are written only if no main output is named
   */
  record Files(Text place, boolean areFallback, Function<Linked, Map<String, byte[]>> maker)
      implements Request {}

  /** Makes the text of the SLD file, for debuggers, if one is asked for. */
  record SourceLevelData(Text place, Function<Linked, String> maker) implements Request {}

  /** From a fragment on, bytes go to the pages of a device; with null, to none. */
  record Paged(Text place, int fragment, @Nullable Paging paging) implements Request {}

  /** A fragment that changes no memory that a {@link Save} reads. */
  record Untouched(Text place, int fragment) implements Request {}

  /** Writes a file even if no bytes are sent to it. */
  record Output(Text place, String file) implements Request {}

  /** Makes it an error if a value in one of these statements is cut. */
  record Strict(Text place, List<Text> statements) implements Request {}

  /** Keeps a name, or a unit of that name, from being swept. It must be defined. */
  record Keep(Text place, Name name, boolean exported) implements Request {}

  /** Checks that an instruction and the bytes after it do not decode as a longer instruction. */
  record Boundary(Text place, Position start, Position end) implements Request {}

  record Entry(Text place, Expression address) implements Request {}

  record SizeLimit(Text place, long cells) implements Request {}

  /** Tells other linkers that they may merge a section's equal entries, or strings of them. */
  record Merge(Text place, String section, long entryBytes, boolean strings) implements Request {}

  /** Only the upper byte of an address changes when relocatable code moves. */
  record PageRelocation(Text place) implements Request {}

  /**
   * A statement of a test that acts on the running machine. It takes the room of one instruction
   * word, so that it has an address of its own.
   */
  sealed interface Probe extends Request {
    Position position();
  }

  /** Gives a register one value, or memory a run of them. */
  record Setting(Text place, Position position, Expression target, List<Expression> values)
      implements Probe {}

  record Check(Text place, Position position, Expression condition, @Nullable String message)
      implements Probe {}

  record EndOfTest(Text place, Position position) implements Probe {}
}
