package dev.opwright.assembler.emit;

import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.decide.LinkedObject;
import dev.opwright.assembler.decide.PlacedFragment;
import dev.opwright.assembler.object.Pieces;
import dev.opwright.diagnostics.Span;
import dev.opwright.images.Cells;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.decode.Form;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The source, with each line's address, bytes and cycles. */
public final class Listing {
  private static final int CELLS_A_ROW = 4;
  private static final int MAX_ROWS = 8;

  private final Layout layout;
  private final StringBuilder out = new StringBuilder();
  private final Map<Form, Behaviour.CycleRange> cyclesOfForms = new IdentityHashMap<>();
  private final int addressDigits;
  private final int bytesWidth;

  /** The room for a bank and its colon; 0 if the program has none. */
  private final int bankWidth;

  private Listing(Layout layout) {
    this.layout = layout;
    this.addressDigits = Math.min(8, Math.ceilDiv(layout.description.code().addressBits(), 4));
    this.bankWidth =
        layout.sections.stream()
            .flatMap(it -> it.fragments.stream())
            .flatMapToInt(it -> it.bankAt(it.address).stream())
            .map(bank -> hex(bank, 2).length() + 1)
            .max()
            .orElse(0);
    this.bytesWidth = CELLS_A_ROW * (Math.ceilDiv(layout.description.code().cellBits(), 4) + 1);
  }

  public static String of(Layout layout) {
    var listing = new Listing(layout);
    String file = "";
    for (LinkedObject object : layout.objects) {
      List<Pieces.Line> lines = object.file.pieces().lines();
      for (int index = 0; index < lines.size(); index++) {
        Pieces.Line line = lines.get(index);
        if (line.listed() == Pieces.Listed.NONE
            || line.listed() == Pieces.Listed.WITH_BYTES
                && piecesOf(object, index).stream()
                    .allMatch(
                        it ->
                            it.isTail()
                                ? object.fragments.get(it.fragment()).tailCells == 0
                                : it.to() == it.from())) {
          continue;
        }
        String name = line.text().origin().source().name();
        if (!line.expanded() && !name.equals(file)) {
          listing.out.append(file.isEmpty() ? "" : "\n").append("# ").append(name).append('\n');
          file = name;
        }
        listing.line(object, line, piecesOf(object, index));
      }
    }
    return listing.out.toString();
  }

  /** The rows of one line of a source and of what it expands to, as far as they have bytes. */
  public static String ofLine(Layout layout, String source, int number) {
    var listing = new Listing(layout);
    boolean wanted = false;
    for (LinkedObject object : layout.objects) {
      List<Pieces.Line> lines = object.file.pieces().lines();
      for (int index = 0; index < lines.size(); index++) {
        Pieces.Line line = lines.get(index);
        Span place = line.text().span();
        wanted =
            line.expanded()
                ? wanted
                : place.source().name().equals(source) && place.line() == number;
        if (wanted && !piecesOf(object, index).isEmpty()) {
          listing.line(object, line, piecesOf(object, index));
        }
      }
    }
    return listing.out.toString();
  }

  private static List<Pieces.Piece> piecesOf(LinkedObject object, int line) {
    Pieces all = object.file.pieces();
    int end = line + 1 < all.lines().size() ? all.lines().get(line + 1).firstPiece() : all.count();
    return IntStream.range(all.lines().get(line).firstPiece(), end).mapToObj(all::get).toList();
  }

  private void line(LinkedObject object, Pieces.Line line, List<Pieces.Piece> all) {
    Function<Pieces.Piece, PlacedFragment> home = piece -> object.fragments.get(piece.fragment());
    List<Pieces.Piece> pieces =
        all.stream()
            .filter(
                it ->
                    home.apply(it).owner.live
                        && (it.isTail() ? home.apply(it).tailCells > 0 : it.to() > it.from()))
            .toList();
    String number = line.text().span().line() + (line.expanded() ? "+" : " ");
    if (pieces.isEmpty()) {
      row(
          number,
          all.stream().anyMatch(it -> !home.apply(it).owner.live) ? "-" : "",
          "",
          "",
          line.text().toString());
      return;
    }
    PlacedFragment first = home.apply(pieces.getFirst());
    Cells cells = first.section().area().cells();
    int most = MAX_ROWS * CELLS_A_ROW * cells.bytes();
    var shown = new ByteArrayOutputStream();
    var code = new ByteArrayOutputStream();
    for (Pieces.Piece piece : pieces) {
      byte[] bytes =
          bytesOf(
              piece,
              home.apply(piece),
              piece.isCode()
                  ? Integer.MAX_VALUE
                  : Math.max(0, most + cells.bytes() - shown.size()));
      shown.writeBytes(first.section().reservesOnly() ? new byte[0] : bytes);
      code.writeBytes(piece.isCode() ? bytes : new byte[0]);
    }
    byte[] bytes = shown.toByteArray();
    long address = first.addressAt(pieces.getFirst().from());
    int step = CELLS_A_ROW * cells.bytes();
    for (int at = 0; at == 0 || at < Math.min(most, bytes.length); at += step) {
      var hex = new StringJoiner(" ");
      for (int cell = at; cell < Math.min(at + step, bytes.length); cell += cells.bytes()) {
        hex.add(hex(cells.get(bytes, cell), Math.ceilDiv(cells.bits(), 4)));
      }
      boolean top = at == 0;
      row(
          top ? number : "",
          address(first, address + at / cells.bytes()),
          hex.toString(),
          top ? cycles(code.toByteArray()) : at + step == most && bytes.length > most ? "..." : "",
          top ? line.text().toString() : "");
    }
  }

  private String address(PlacedFragment fragment, long address) {
    OptionalInt bank = fragment.bankAt(address);
    return (bank.isPresent() ? hex(bank.getAsInt(), 2) + ":" : "") + hex(address, addressDigits);
  }

  private byte[] bytesOf(Pieces.Piece piece, PlacedFragment fragment, int most) {
    if (!piece.isTail()) {
      return Arrays.copyOfRange(
          fragment.object.bytes,
          piece.from(),
          piece.from() + Math.min(most, piece.to() - piece.from()));
    }
    byte[] bytes =
        new byte[(int) Math.min(most, fragment.tailCells * fragment.section().cellBytes())];
    Tails.render(layout, fragment, bytes, 0, bytes.length);
    return bytes;
  }

  /** The fewest and the most cycles of some instructions; nothing if the description has none. */
  private String cycles(byte[] code) {
    long least = 0;
    long most = 0;
    for (int at = 0; at < code.length; ) {
      Form form = layout.processor.decoder().form(code, at, code.length);
      Behaviour behaviour = form == null ? null : form.behaviour();
      if (form == null || behaviour == null) {
        return "";
      }
      Behaviour.CycleRange range =
          cyclesOfForms.computeIfAbsent(form, _ -> layout.processor.cycles(behaviour, Exprs.TRUE));
      if (range == null || range.least() != range.most()) {
        range =
            layout.processor.cycles(behaviour.withFields(form.readFields(code, at)), Exprs.TRUE);
      }
      if (range == null) {
        return "?";
      }
      least += range.least();
      most += range.most();
      at += form.length();
    }
    return most == 0 ? "" : least == most ? Long.toString(least) : least + "/" + most;
  }

  private static String hex(long value, int digits) {
    String text = Long.toHexString(value).toUpperCase(Locale.ROOT);
    return "0".repeat(Math.max(0, digits - text.length())) + text;
  }

  private void row(String number, String address, String bytes, String cycles, String text) {
    var row = new StringBuilder();
    row.repeat(' ', Math.max(0, 6 - number.length())).append(number);
    row.repeat(' ', Math.max(0, bankWidth + addressDigits - address.length()) + 1).append(address);
    row.append("  ").append(bytes).repeat(' ', Math.max(0, bytesWidth - bytes.length()));
    row.repeat(' ', Math.max(0, 5 - cycles.length()) + 1).append(cycles);
    out.append(row.append("  ").append(text).toString().stripTrailing()).append('\n');
  }
}
