package dev.opwright.cli;

import dev.opwright.backend.platform.BoardMap;
import dev.opwright.emulator.hosts.Board;
import dev.opwright.emulator.hosts.Board.Location;
import dev.opwright.images.Image;
import dev.opwright.images.Symbol;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/**
 * The options that build a bare host. An address is a number or a symbol, after any {@code SPACE:}.
 */
final class BoardOptions implements Options.Group {
  final List<String> rom = new ArrayList<>();
  final List<String> ram = new ArrayList<>();
  @Nullable String console;
  @Nullable String stop;
  final List<String> timers = new ArrayList<>();
  final BankOptions banks = new BankOptions();

  @Override
  public void declare(Options options) {
    options.values(
        "--rom FIRST-LAST",
        String.class,
        rom,
        "Bare: a range that ignores writes; also FIRST+SIZE.");
    options.values(
        "--ram FIRST-LAST",
        String.class,
        ram,
        "Bare: a range of RAM. With none, all memory is RAM.");
    options.value(
        "--console ADDRESS",
        String.class,
        it -> console = it,
        "Bare: writes print and reads take input, as in 0xF000 or io:1.");
    options.value(
        "--stop ADDRESS",
        String.class,
        it -> stop = it,
        "Bare: a write ends the run with that status.");
    options.values(
        "--timer LINE:PERIOD[:HOLD]",
        String.class,
        timers,
        "Bare: raises an input line every PERIOD cycles.");
    options.include(banks);
  }

  boolean isGiven() {
    return !banks.given.isEmpty()
        || !rom.isEmpty()
        || !ram.isEmpty()
        || console != null
        || stop != null
        || !timers.isEmpty();
  }

  /** The board for a program that is still to be compiled, and so has no symbols. */
  BoardMap map() {
    return new BoardMap(
        mapped(rom),
        mapped(ram),
        console == null ? null : mapped(location(console, List.of())),
        stop == null ? null : mapped(location(stop, List.of())));
  }

  private static List<BoardMap.Range> mapped(List<String> ranges) {
    return ranges.stream()
        .map(text -> range(text, List.of()))
        .map(it -> new BoardMap.Range(mapped(it.first()), it.last()))
        .toList();
  }

  private static BoardMap.Location mapped(Location location) {
    return new BoardMap.Location(location.space(), location.address());
  }

  Board board(Image image) {
    List<Symbol> symbols = image.symbols();
    Board board = banks.board(symbols);
    rom.forEach(text -> board.rom(range(text, symbols)));
    ram.forEach(text -> board.ram(range(text, symbols)));
    if (console != null) {
      board.console(location(console, symbols));
    }
    if (stop != null) {
      board.stop(location(stop, symbols));
    }
    for (String timer : timers) {
      String[] parts = timer.split(":", -1);
      if (parts.length < 2 || parts.length > 3) {
        throw new Subcommand.Misuse("`" + timer + "` is no timer", "write it as in irq:70000");
      }
      board.timer(
          new Board.Timer(
              parts[0],
              address(parts[1], symbols),
              parts.length == 3 ? address(parts[2], symbols) : 0));
    }
    return board;
  }

  static Board.Range range(String text, List<Symbol> symbols) {
    String[] ends = text.split("[-+]|\\.\\.", -1);
    if (ends.length != 2) {
      throw new Subcommand.Misuse(
          "`" + text + "` is no range", "write it as 0x8000-0xFFFF or 0x8000+0x8000");
    }
    Location first = location(ends[0], symbols);
    return new Board.Range(
        first,
        text.contains("+")
            ? first.address() + size(ends[1], symbols) - 1
            : address(ends[1], symbols));
  }

  /** As in a linker script, a size may end in K, M or G. */
  private static long size(String text, List<Symbol> symbols) {
    if (!text.matches("\\d{1,9}[KkMG]")) {
      return address(text, symbols);
    }
    int last = text.length() - 1;
    int power = "KMG".indexOf(Character.toUpperCase(text.charAt(last))) + 1;
    return Long.parseLong(text.substring(0, last)) << 10 * power;
  }

  private static Location location(String text, List<Symbol> symbols) {
    int colon = text.indexOf(':');
    return new Location(
        colon < 0 ? null : text.substring(0, colon), address(text.substring(colon + 1), symbols));
  }

  /** One of the image's symbols, or else a number. */
  static long address(String text, List<Symbol> symbols) {
    for (Symbol symbol : symbols) {
      if (symbol.name().equals(text)) {
        return symbol.value();
      }
    }
    try {
      return Numbers.parse(text);
    } catch (TypeConversionException _) {
      throw new Subcommand.Misuse(
          "`" + text + "` is neither a number nor a symbol of the program", null);
    }
  }
}
