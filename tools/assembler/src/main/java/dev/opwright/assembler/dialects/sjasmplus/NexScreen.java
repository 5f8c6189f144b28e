package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.images.zx.Nex;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The loading screen of a NEX file, and its palette. */
final class NexScreen {
  /** A mode: its flag in the header, its number among version 3's modes, and its size. */
  private enum Mode {
    L2(0x01, 0, 0xC000),
    SCR(0x02, 0, 0x1B00),
    LR(0x04, 0, 0x3000),
    SHR(0x08, 0, 0x3000),
    SHC(0x10, 0, 0x3000),
    L2_320(0x40, 1, 0x14000),
    L2_640(0x40, 2, 0x14000),
    TILE(0x40, 3, 0);

    final int flag;
    final int newer;
    final int size;

    Mode(int flag, int newer, int size) {
      this.flag = flag;
      this.newer = newer;
      this.size = size;
    }

    boolean hasPalette() {
      return this != SCR && this != SHR && this != SHC;
    }
  }

  private static final int NO_PALETTE = 0x80;
  private static final int PALETTE_SIZE = 512;
  private static final int ULA_PAGE = 10;
  private static final int LAYER_2_PAGE = 18;

  private final NexFile file;
  private final ByteArrayOutputStream stored = new ByteArrayOutputStream();

  /** What {@code PALETTE} has given, which is empty for none; null without that command. */
  private byte @Nullable [] palette;

  NexScreen(NexFile file) {
    this.file = file;
  }

  byte[] bytes() {
    return stored.toByteArray();
  }

  static void palette(Statement statement, Context context) {
    Function<NexFile, byte[]> source;
    if (statement.says("mem")) {
      Arguments given = Arguments.after(0, statement, 2, 2, context);
      source = file -> file.pages(given, 0, PALETTE_SIZE);
    } else if (statement.says("bmp")) {
      Bitmap bitmap = Bitmap.read(context.operand(statement), context);
      source = _ -> bitmap.palette();
    } else if (statement.says("none") || statement.says("default")) {
      context.noOperands(statement);
      byte[] colours = new byte[statement.says("none") ? 0 : PALETTE_SIZE];
      for (int index = 0; index < colours.length / 2; index++) {
        colours[2 * index] = (byte) index;
        colours[2 * index + 1] = (byte) Math.min(1, index & 3);
      }
      source = _ -> colours;
    } else {
      throw statement.body().mistake(AsmCode.SYNTAX, "expected NONE, DEFAULT, MEM or BMP");
    }
    NexFile.act(
        statement,
        context,
        file -> {
          if (file.screen.palette != null || file.nex.get(Nex.Field.SCREEN) != 0) {
            throw file.session.mistake("a file has one palette, which comes before its screen");
          }
          file.screen.palette = source.apply(file);
        });
  }

  static void screen(Statement statement, Context context) {
    if (statement.says("bmp")) {
      Arguments given = Arguments.after(1, statement, 0, 2, context);
      Bitmap bitmap = Bitmap.read(context.list(statement).getFirst(), context);
      NexFile.act(statement, context, file -> file.screen.fromBitmap(bitmap, given));
      return;
    }
    Mode mode =
        Arrays.stream(Mode.values())
            .filter(it -> statement.word().is(it.name()))
            .findFirst()
            .orElseThrow(
                () ->
                    statement
                        .body()
                        .mistake(
                            AsmCode.SYNTAX,
                            "expected BMP or one of " + Arrays.toString(Mode.values())));
    Arguments given =
        Arguments.after(
            0,
            statement,
            mode == Mode.TILE ? 4 : 0,
            mode == Mode.TILE ? 5 : mode.hasPalette() ? 4 : mode == Mode.SHR ? 1 : 0,
            context);
    NexFile.act(statement, context, file -> file.screen.fromMemory(mode, given));
  }

  private void fromMemory(Mode mode, Arguments given) {
    Session session = file.session;
    if (mode == Mode.TILE) {
      store(mode, new byte[0], new byte[0]);
      file.nex.set(
          Nex.Field.TILES,
          IntStream.range(0, 4).map(at -> given.get(at, 0, 255, session) << 8 * at).sum());
      if (given.or(4, 1, 1, session) == 1) {
        file.addBank(5);
      }
      return;
    }
    byte[] pixels;
    if (mode.hasPalette() && given.has(0)) {
      pixels = file.pages(given, 0, mode.size);
    } else if (mode.size == Mode.LR.size) {
      // These have one half in each page of bank 5.
      int half = mode.size / 2;
      pixels =
          ByteBuffer.allocate(mode.size)
              .put(session.readPages(ULA_PAGE, 0, half))
              .put(session.readPages(ULA_PAGE + 1, 0, half))
              .array();
    } else {
      pixels = session.readPages(mode == Mode.SCR ? ULA_PAGE : LAYER_2_PAGE, 0, mode.size);
    }
    store(mode, given.has(2) ? file.pages(given, 2, PALETTE_SIZE) : new byte[0], pixels);
    file.nex.set(Nex.Field.SCREEN_COLOUR, mode == Mode.SHR ? given.or(0, 0, 7, session) << 3 : 0);
  }

  private void fromBitmap(Bitmap bitmap, Arguments given) {
    Mode mode =
        switch (bitmap.width() + "x" + bitmap.height()) {
          case "256x192" -> Mode.L2;
          case "128x96" -> Mode.LR;
          case "320x256" -> Mode.L2_320;
          case "640x256" -> Mode.L2_640;
          default ->
              throw file.session.mistake("a screen has 256x192, 128x96, 320x256 or 640x256 pixels");
        };
    byte[] pixels = new byte[mode.size];
    for (int at = 0; at < pixels.length; at++) {
      // The wide modes go column by column.
      int x = mode.newer == 0 ? at % bitmap.width() : at / bitmap.height();
      int y = mode.newer == 0 ? at / bitmap.width() : at % bitmap.height();
      pixels[at] =
          (byte)
              (mode == Mode.L2_640
                  ? bitmap.pixel(2 * x, y) << 4 | (bitmap.pixel(2 * x + 1, y) & 15)
                  : bitmap.pixel(x, y));
    }
    store(mode, given.or(0, 1, 1, file.session) == 1 ? bitmap.palette() : new byte[0], pixels);
    file.nex.set(Nex.Field.SCREEN_COLOUR, mode.newer == 0 ? 0 : given.or(1, 0, 15, file.session));
  }

  private void store(Mode mode, byte[] ownPalette, byte[] pixels) {
    file.requireNoBanks();
    if (file.nex.get(Nex.Field.SCREEN) != 0) {
      throw file.session.mistake("the file has its screen already");
    } else if (mode.newer != 0) {
      file.needVersion3();
    }
    byte[] colours = !mode.hasPalette() ? new byte[0] : palette != null ? palette : ownPalette;
    file.nex.set(
        Nex.Field.SCREEN, mode.flag | (mode.hasPalette() && colours.length == 0 ? NO_PALETTE : 0));
    file.nex.set(Nex.Field.SCREEN_2, mode.newer);
    stored.writeBytes(colours);
    stored.writeBytes(pixels);
  }
}
