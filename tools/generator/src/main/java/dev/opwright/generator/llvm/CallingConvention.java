package dev.opwright.generator.llvm;

import dev.opwright.backend.derive.Abi;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How integers, pointers and floats are passed, and which registers a call keeps, as TableGen. */
record CallingConvention(LlvmTarget target, Abi abi) {
  /** Whether each word goes to the next whole register, which is what TableGen can say. */
  boolean isExpressible() {
    return abi.passing().step() == 1
        && !abi.passing().fromLast()
        && !abi.results().isEmpty()
        && abi.bits() == TableGen.rounded(abi.bits())
        && Stream.of(
                abi.arguments(),
                abi.results(),
                abi.saved(),
                abi.floats().homes(),
                abi.floats().saved())
            .flatMap(List::stream)
            .allMatch(this::isRegister);
  }

  private boolean isRegister(int location) {
    return target.registers().nameOf(abi, location) != null;
  }

  String tableGen() {
    int bytes = abi.bits() / Byte.SIZE;
    List<String> narrow =
        IntStream.of(1, 8, 16, 32).filter(it -> it < abi.bits()).mapToObj(it -> "i" + it).toList();
    var saved = new LinkedHashSet<>(abi.saved());
    saved.addAll(abi.floats().saved());
    if (isRegister(abi.link())) {
      saved.addFirst(abi.link());
    }
    return """
    let Entry = true in
    def CC_%1$s : CallingConv<[
      CCIfType<%2$s, CCPromoteToType<i%3$s>>,
    %4$s  CCIfType<[i%3$s], CCAssignToStack<%5$s, %5$s>>
    ]>;

    let Entry = true in
    def RetCC_%1$s : CallingConv<[
      CCIfType<%2$s, CCPromoteToType<i%3$s>>,
      %6$s
    ]>;

    def CSR_%1$s : CalleeSavedRegs<%7$s>;
    """
        .formatted(
            target.name(),
            narrow,
            abi.bits(),
            abi.arguments().isEmpty()
                ? ""
                : "  " + assignFloats(abi.floats().arguments()) + assign(abi.arguments()) + ",\n",
            bytes,
            assignFloats(abi.floats().results()) + assign(abi.results()),
            TableGen.dag("add", names(saved)));
  }

  private String assign(List<Integer> locations) {
    return "CCIfType<[i%s], CCAssignToReg<%s>>".formatted(abi.bits(), names(locations));
  }

  private String assignFloats(List<Integer> locations) {
    return locations.isEmpty()
        ? ""
        : "CCIfType<%s, CCAssignToReg<%s>>,\n  "
            .formatted(
                abi.floats().sizes().stream().map(it -> "f" + it).toList(), names(locations));
  }

  private List<String> names(Collection<Integer> locations) {
    return locations.stream()
        .map(it -> target.registers().nameOf(abi.units().get(it).element()))
        .toList();
  }
}
