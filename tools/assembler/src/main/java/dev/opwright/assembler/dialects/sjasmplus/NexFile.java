package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.images.zx.Nex;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** {@code SAVENEX}: a NEX file that is open, and the commands that fill it. */
final class NexFile implements Session.Sink {
  static final Directive SAVE = Directive.of(NexFile::read, Trait.NEUTRAL);

  private interface Command {
    void run(NexFile file, Arguments given, Session session);
  }

  final Nex nex = new Nex();
  final Session session;
  final NexScreen screen = new NexScreen(this);
  private final String name;
  private final ByteArrayOutputStream appended = new ByteArrayOutputStream();
  private boolean isOnlyVersion2;
  private byte[] copper = {};
  private int barLine;

  private NexFile(String name, Session session) {
    this.name = name;
    this.session = session;
  }

  private static void read(Statement line, Context context) {
    if (!Devices.of(context).require(line.word()).device().model.name().equals("ZXSPECTRUMNEXT")) {
      throw line.word().mistake(AsmCode.BAD_SETTING, "a NEX file needs `DEVICE ZXSPECTRUMNEXT`");
    }
    Statement statement = Arguments.subcommand(line, context);
    switch (statement.word().toString().toLowerCase(Locale.ROOT)) {
      case "open" -> open(statement, context);
      case "core" ->
          add(
              statement,
              3,
              3,
              context,
              (file, given, session) ->
                  file.nex.set(
                      Nex.Field.CORE,
                      given.get(0, 0, 15, session)
                          | given.get(1, 0, 15, session) << 8
                          | given.get(2, 0, 255, session) << 16));
      case "cfg" -> add(statement, 1, 4, context, NexFile::configure);
      case "cfg3" -> add(statement, 1, 4, context, NexFile::configureVersion3);
      case "bar" -> add(statement, 2, 5, context, NexFile::bar);
      case "copper" -> add(statement, 2, 2, context, NexFile::copper);
      case "bank" ->
          add(
              statement,
              1,
              Nex.BANKS,
              context,
              (file, given, session) ->
                  IntStream.range(0, given.count())
                      .forEach(at -> file.addBank(given.get(at, 0, Nex.BANKS - 1, session))));
      case "auto" -> add(statement, 0, 2, context, NexFile::addUsedBanks);
      case "palette" -> NexScreen.palette(Arguments.subcommand(statement, context), context);
      case "screen" -> NexScreen.screen(Arguments.subcommand(statement, context), context);
      case "close" -> {
        List<byte[]> files =
            context.syntax.split(statement.operands()).stream().map(context.files::binary).toList();
        act(
            statement,
            context,
            file -> {
              files.forEach(file.appended::writeBytes);
              file.session.close(NexFile.class);
            });
      }
      default ->
          throw line.body()
              .mistake(
                  AsmCode.SYNTAX,
                  "expected OPEN, CORE, CFG, CFG3, BAR, PALETTE, SCREEN, COPPER, BANK, AUTO or"
                      + " CLOSE");
    }
  }

  private static void add(
      Statement statement, int least, int most, Context context, Command command) {
    Arguments given = Arguments.after(0, statement, least, most, context);
    act(statement, context, file -> command.run(file, given, file.session));
  }

  /** Has an action run on the file that is open at this line. */
  static void act(Statement statement, Context context, Consumer<NexFile> action) {
    Saves.add(
        statement,
        context,
        session -> {
          if (!(session.sink(NexFile.class) instanceof NexFile file)) {
            throw statement.unopened("SAVENEX OPEN");
          }
          action.accept(file);
        });
  }

  /** {@code OPEN FILE[, START[, STACK[, ENTRY_BANK[, VERSION]]]]}. */
  private static void open(Statement statement, Context context) {
    Arguments given = Arguments.after(1, statement, 0, 4, context);
    String name = Arguments.file(statement, context);
    Saves.add(
        statement,
        context,
        session -> {
          if (session.sink(NexFile.class) != null) {
            throw statement
                .body()
                .mistake(
                    AsmCode.UNBALANCED,
                    "another NEX file is still open",
                    "end it with `SAVENEX CLOSE`");
          }
          var file = new NexFile(name, session);
          file.nex.set(Nex.Field.START, session.start(given, 0).orElse(0));
          file.nex.set(Nex.Field.STACK, given.has(1) ? given.get(1, -1, 0x10000, session) : 0xFFFE);
          file.nex.set(Nex.Field.ENTRY_BANK, given.or(2, 0, Nex.BANKS - 1, session));
          // As in sjasmplus, later commands and the version do not count towards the checksum.
          file.nex.checkHeaderAsItIs();
          if (given.has(3) && given.get(3, 2, 3, session) == 3) {
            file.nex.useVersion3();
          }
          file.isOnlyVersion2 = given.has(3) && !file.nex.isVersion3();
          session.open(file);
        });
  }

  void needVersion3() {
    if (isOnlyVersion2) {
      throw session.mistake("this needs version 3 of the format, but `OPEN` asks for 2");
    }
    nex.useVersion3();
  }

  void requireNoBanks() {
    if (nex.nextRank() > 0) {
      throw session.mistake("this belongs before the first bank");
    }
  }

  private void configure(Arguments given, Session session) {
    nex.set(Nex.Field.BORDER, given.get(0, 0, 7, session));
    nex.set(Nex.Field.FILE_HANDLE, given.or(1, 0, 0xFFFE, session));
    nex.set(Nex.Field.KEEPS_REGISTERS, given.or(2, 0, 1, session));
    nex.set(Nex.Field.NEEDS_2MB, given.or(3, 0, 1, session));
  }

  private void configureVersion3(Arguments given, Session session) {
    needVersion3();
    nex.set(Nex.Field.HAS_CHECKSUM, given.get(0, 0, 1, session));
    nex.set(Nex.Field.KEEPS_EXPANSION_BUS, given.or(1, 0, 1, session));
    nex.set(Nex.Field.ARGUMENTS, given.or(2, 0, 0xFFFF, session));
    nex.set(Nex.Field.ARGUMENTS_SIZE, given.or(3, 0, 2048, session));
  }

  private void bar(Arguments given, Session session) {
    nex.set(Nex.Field.BAR, given.get(0, 0, 1, session));
    nex.set(Nex.Field.BAR_COLOUR, given.get(1, 0, 255, session));
    nex.set(Nex.Field.START_DELAY, given.or(2, 0, 255, session));
    nex.set(Nex.Field.BANK_DELAY, given.or(3, 0, 255, session));
    barLine = given.or(4, 254, 255, session);
  }

  /** The memory at the page and the offset from an index on. */
  byte[] pages(Arguments given, int index, int length) {
    if (!given.has(index + 1)) {
      throw session.mistake("expected a page and an offset");
    }
    return session.readPages(
        given.get(index, 0, 2 * Nex.BANKS - 1, session),
        given.get(index + 1, Integer.MIN_VALUE, Integer.MAX_VALUE, session),
        length);
  }

  private void copper(Arguments given, Session session) {
    needVersion3();
    requireNoBanks();
    if (copper.length > 0) {
      throw session.mistake("the file has its copper code already");
    }
    copper = pages(given, 0, 2048);
    nex.set(Nex.Field.HAS_COPPER, 1);
  }

  void addBank(int bank) {
    if (Nex.rankOf(bank) < nex.nextRank()) {
      throw session.mistake(
          "bank " + bank + " comes too late: the order is 5, 2, 0, 1, 3, 4, 6, 7 and so on");
    }
    nex.addBank(bank, session.memory());
  }

  private void addUsedBanks(Arguments given, Session session) {
    int last = Nex.rankOf(given.or(1, Nex.BANKS - 1, Nex.BANKS - 1, session));
    for (int rank =
            given.has(0) ? Nex.rankOf(given.get(0, 0, Nex.BANKS - 1, session)) : nex.nextRank();
        rank <= last;
        rank++) {
      if (!Nex.isBlank(Nex.bankAt(rank), session.memory())) {
        addBank(Nex.bankAt(rank));
      }
    }
  }

  @Override
  public void take(long address, byte[] bytes) {
    // It takes memory when a command says so, and not as lines write it.
  }

  @Override
  public void close() {
    if (nex.isLarge() && nex.get(Nex.Field.NEEDS_2MB) == 0) {
      throw session.mistake("a bank from 48 on needs the 2 MB flag of `SAVENEX CFG`");
    }
    nex.set(Nex.Field.BAR_LINE, nex.isVersion3() ? barLine : 0);
    var before = new ByteArrayOutputStream();
    before.writeBytes(screen.bytes());
    before.writeBytes(copper);
    session.create(name, nex.finish(before.toByteArray(), appended.toByteArray()));
  }
}
