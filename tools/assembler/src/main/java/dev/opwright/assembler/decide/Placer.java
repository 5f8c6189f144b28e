package dev.opwright.assembler.decide;

import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Permissions;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Places sections in the place of regions, as a linker script does. Decide calls it in this order.
 */
public interface Placer {
  /**
   * A section of the image.
   *
   * @param background its bytes where no part lies; empty if it only reserves room
   * @param headers the names of the program headers that span it
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Output(
      String name,
      long address,
      long load,
      long cells,
      Permissions permissions,
      List<PlacedSection> parts,
      byte[] background,
      List<String> headers) {}

  /** A program header of an ELF file. */
  record Header(String name, int type, OptionalInt flags) {}

  /** Defines its names, and says which sections are dropped and which are retained. */
  void claim(Layout layout);

  /** False if it only defines names, and the regions place the sections. */
  default boolean placesSections() {
    return true;
  }

  /** Orders the sections that are still live. */
  default void arrange() {}

  /** The cells of an instruction that is left to a later link; 0 for any other. */
  default int openLength(Tail.Growing tail, PlacedFragment fragment) {
    return 0;
  }

  /** Places them once; whether anything of its own has changed. */
  boolean place(Addresses addresses);

  /** A statement whose value the latest placing has changed, if there is one. */
  default @Nullable Text restless() {
    return null;
  }

  /** Reports what is wrong with the final addresses. */
  default void check() {}

  default List<Output> outputs() {
    return List.of();
  }

  default List<Header> headers() {
    return List.of();
  }

  /** How full its regions are, for the map file. */
  default String regions() {
    return "";
  }
}
