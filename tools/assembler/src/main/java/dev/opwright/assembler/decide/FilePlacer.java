package dev.opwright.assembler.decide;

import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A placer that also says which bytes each output file holds, as an ld65 configuration does. */
public interface FilePlacer extends Placer {
  /**
   * A chunk of a file.
   *
   * @param file null for the main output
   * @param background its bytes where no part lies
   * @param parts each with its offset in the chunk; a later one covers an earlier one
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Chunk(
      @Nullable String file,
      long address,
      OptionalInt bank,
      byte[] background,
      Map<PlacedSection, Integer> parts) {}

  /** In the order in which the files hold them. */
  List<Chunk> chunks();
}
