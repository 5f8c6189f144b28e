package dev.opwright.assembler.object;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/**
 * One translation unit, with all that could be encoded already encoded. It is immutable.
 *
 * @param fragments in the order of the source
 * @param bytes the fixed bytes of all fragments, with zeros where a fixup goes
 * @param symbols by the index of their names
 * @param units its modules, libraries and tests, with the names that each uses
 * @param pieces which statement gave which bytes
 */
public record ObjectFile(
    ObjectId id,
    Arithmetic arithmetic,
    List<Section> sections,
    List<Fragment> fragments,
    ByteBuffer bytes,
    SymbolTable symbols,
    List<Fixup> fixups,
    List<Request> requests,
    Map<Unit, List<Name>> units,
    Pieces pieces) {
  /** The names that another object must define. A weak one need not be, so it is not among them. */
  public List<Definition> needed() {
    return symbols.needed();
  }
}
