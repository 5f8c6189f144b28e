package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.directives.Destinations;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.zx.TapeBlocks;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The directives that send the bytes of the lines that follow to a file. */
final class Streams implements Context.State {
  static final Directive OUTPUT =
      Directive.of((statement, context) -> of(context).output(statement, context), Trait.NEUTRAL);

  static final Directive END_OUTPUT =
      Destinations.END_OUTPUT.doing(
          (statement, context) -> {
            Destinations.END_OUTPUT.run(statement, context);
            of(context).isOpen = false;
            Saves.add(statement, context, session -> session.close(Raw.class));
          });

  static final Directive POSITION =
      Directive.of((statement, context) -> of(context).position(statement, context), Trait.NEUTRAL);
  static final Directive SIZE =
      Directive.of((statement, context) -> of(context).size(statement, context), Trait.NEUTRAL);

  /** {@code TAPOUT FILE[, FLAG]}. */
  static final Directive TAPE =
      Directive.of(
          (statement, context) -> {
            Arguments given = Arguments.after(1, statement, 0, 1, context);
            String file = Arguments.file(statement, context);
            Saves.add(
                statement,
                context,
                session ->
                    session.open(
                        new Tape(
                            file,
                            given.or(0, 0xFF, 0xFF, session),
                            new ByteArrayOutputStream(),
                            session)));
          },
          Trait.NEUTRAL);

  static final Directive END_TAPE =
      Directive.of(
          (statement, context) -> {
            context.noOperands(statement);
            Saves.add(statement, context, session -> session.close(Tape.class));
          },
          Trait.ALONE,
          Trait.NEUTRAL);

  static final Directive HEX =
      Directive.of(
          (statement, context) -> {
            String file = Destinations.outputName(context.operand(statement), context);
            Saves.add(statement, context, session -> session.open(new Hex(file, session)));
          },
          Trait.NEUTRAL);

  /** {@code HEXEND [ENTRY]}. */
  static final Directive END_HEX =
      END_TAPE.doing(
          (statement, context) -> {
            Arguments given = Arguments.after(0, statement, 0, 1, context);
            Saves.add(
                statement,
                context,
                session -> {
                  if (given.has(0) && session.sink(Hex.class) instanceof Hex open) {
                    open.entry = given.get(0, -1, 0xFFFF, session);
                  }
                  session.close(Hex.class);
                });
          });

  private final Set<String> opened = new HashSet<>();

  /** Whether any output is more than its bytes in a row, which the linker writes by itself. */
  private boolean edits;

  private boolean isOpen;

  /** A {@code SIZE} that waits for the next {@code OUTPUT}. */
  private @Nullable Statement earlySize;

  private @Nullable Arguments earlyLength;

  private static final class Raw implements Session.Sink {
    final Session.File file;
    final Session session;
    int size = -1;

    /** As in sjasmplus, {@code SIZE} counts the bytes that were written, wherever they went. */
    int written;

    Raw(Session.File file, Session session) {
      this.file = file;
      this.session = session;
    }

    @Override
    public void take(long address, byte[] bytes) {
      file.write(bytes);
      written += bytes.length;
    }

    @Override
    public void close() {
      if (size >= 0 && written > size) {
        throw session.mistake(
            "the output has %d bytes, more than its `SIZE` of %d".formatted(written, size));
      }
      file.write(new byte[Math.max(0, size - written)]);
    }
  }

  private record Tape(String file, int flag, ByteArrayOutputStream data, Session session)
      implements Session.Sink {
    @Override
    public void take(long address, byte[] bytes) {
      data.writeBytes(bytes);
    }

    @Override
    public void close() {
      session
          .reopen(file)
          .write(TapeBlocks.block(flag, Tapes.checked(data.toByteArray(), session)));
    }
  }

  private static final class Hex implements Session.Sink {
    final HexRecords records = new HexRecords();
    final String file;
    final Session session;
    int entry;

    Hex(String file, Session session) {
      this.file = file;
      this.session = session;
      entry = (int) session.linked.image().entry().orElse(-1);
    }

    @Override
    public void take(long address, byte[] bytes) {
      records.add(address, bytes);
    }

    @Override
    public void close() {
      session.create(file, records.finish(entry));
    }
  }

  private static Streams of(Context context) {
    return context.state(Streams.class, Streams::new);
  }

  /** {@code OUTPUT FILE[, t | r | a]}: the file is emptied, rewound or added to. */
  private void output(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 0, 2);
    String name =
        operands.isEmpty()
            ? String.valueOf(Path.of(context.out.fileName()).getFileName())
                .replaceFirst("(\\.[^.]*)?$", ".out")
            : Arguments.file(statement, context);
    Text mode = operands.isEmpty() ? statement.operands() : operands.getLast();
    boolean keeps = operands.size() > 1 && !mode.is("t");
    if (keeps && !mode.is("r") && !mode.is("a")) {
      throw mode.mistake(AsmCode.SYNTAX, "expected the mode `t`, `r` or `a`");
    }
    edits |= !opened.add(name) || keeps;
    isOpen = true;
    Arguments length = earlyLength;
    earlySize = null;
    earlyLength = null;
    context.out.request(new Request.Output(statement.body(), name));
    context.sections.sendTo(name);
    Saves.add(
        statement,
        context,
        session -> {
          session.close(Raw.class);
          if (edits) {
            var raw =
                new Raw(keeps ? session.reopen(name) : session.create(name, new byte[0]), session);
            raw.file.position = keeps && mode.is("a") ? raw.file.size : 0;
            raw.size = length == null ? -1 : length.get(0, 0, ImageFiles.MAX_BYTES, session);
            session.open(raw);
          }
        });
  }

  /** {@code FPOS POSITION}; with a sign, it counts from the present one. */
  private void position(Statement statement, Context context) {
    Arguments given = Arguments.after(0, statement, 1, 1, context);
    if (!isOpen) {
      throw statement.unopened("OUTPUT");
    }
    edits = true;
    boolean relative = "+-".indexOf(statement.operands().first()) >= 0;
    Saves.add(
        statement,
        context,
        session -> {
          Session.File file = Objects.requireNonNull(session.sink(Raw.class)).file;
          int from = relative ? file.position : 0;
          file.position = from + given.get(0, -from, ImageFiles.MAX_BYTES - from, session);
        });
  }

  private void size(Statement statement, Context context) {
    Arguments given = Arguments.after(0, statement, 1, 1, context);
    edits = true;
    if (isOpen) {
      Saves.add(
          statement,
          context,
          session ->
              Objects.requireNonNull(session.sink(Raw.class)).size =
                  given.get(0, 0, ImageFiles.MAX_BYTES, session));
    } else {
      earlySize = statement;
      earlyLength = given;
    }
  }

  @Override
  public void endOfObject(Context context) {
    if (earlySize != null) {
      context.report(
          earlySize
              .body()
              .finding(AsmCode.UNBALANCED, "this size belongs to no `OUTPUT`")
              .withHelp("add one, or pad with `DS`"));
    }
  }
}
