package dev.opwright.cli;

import dev.opwright.emulator.hosts.Board;
import dev.opwright.images.Symbol;
import java.util.ArrayList;
import java.util.List;

/** The windows of a bare board that show one of several banks. */
final class BankOptions implements Options.Group {
  final List<String> given = new ArrayList<>();

  @Override
  public void declare(Options options) {
    options.values(
        "--banks WINDOW@SELECT[/MASK]",
        String.class,
        given,
        "Bare: a write to SELECT puts that bank into WINDOW, as in 0x4000+16K@io:1.");
  }

  /** A board with these windows. */
  Board board(List<Symbol> symbols) {
    var board = new Board();
    for (String text : given) {
      if (!text.matches("[^@/]+@[^@/]+(/[^@/]+)?")) {
        throw new Subcommand.Misuse(
            "`" + text + "` is no window of banks",
            "write it as in 0x4000+16K@0x2000 or 0xC000+16K@io:0x7FFD/7");
      }
      String[] parts = text.split("[@/]", -1);
      Board.Range select =
          BoardOptions.range(
              parts[1].matches(".*([-+]|\\.\\.).*") ? parts[1] : parts[1] + "+1", symbols);
      board.banks(
          new Board.Banks(
              BoardOptions.range(parts[0], symbols),
              select,
              parts.length > 2 ? BoardOptions.address(parts[2], symbols) : -1));
    }
    return board;
  }
}
