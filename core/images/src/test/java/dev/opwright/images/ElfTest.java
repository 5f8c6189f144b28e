package dev.opwright.images;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ElfTest {
  private static final String GNU = "riscv64-unknown-elf-";
  @TempDir Path folder;

  private static Image sample(int bits, ByteOrder order, int cellBits) {
    Segment code = Segment.of(0x10000, new byte[] {1, 2, 3, 4}).withPermissions(Permissions.CODE);
    Segment data =
        Segment.of(0x20000, new byte[] {5, 6}).withPermissions(Permissions.DATA).loadedAt(0x10004);
    Symbol here = Symbol.label("here", 0x20000);
    var main = new Symbol("main", 0x10000, 4, Symbol.Kind.FUNCTION, true);
    return Image.of(new Cells(cellBits, order), List.of(code, data))
        .withSections(
            List.of(
                new Section(".text", code, List.of(main)),
                new Section(".vars", data, List.of(here))))
        .withSymbols(List.of(here, new Symbol("size", 7, 0, Symbol.Kind.CONSTANT, false), main))
        .withEntry(0x10000)
        .withElf(new ElfTarget(243, bits, 1));
  }

  @ParameterizedTest
  @CsvSource({"32,false,8", "32,true,8", "64,false,8", "64,true,8", "32,true,14"})
  void readsWhatItWritesAndSoDoesReadelf(int bits, boolean big, int cellBits) {
    Image image = sample(bits, big ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN, cellBits);
    Path file = folder.resolve("program");
    ImageFormat.ELF.write(image, WriteOptions.DEFAULT, file);
    assertEquals(image, ImageFiles.read(file, image.cells(), 0));
    Tools.Result report = Tools.run(folder, GNU + "readelf", "-aW", file);
    assertEquals("", report.err());
    assertTrue(report.out().matches("(?s).*4 FUNC +GLOBAL DEFAULT +1 main.*"), report.out());
  }

  @ParameterizedTest
  @ValueSource(ints = {32, 64})
  void runsUnderQemuWithCodeAndDataInOnePage(int bits) {
    // lui a1,0x10; lw a0,0x100(a1); lw a2,0x104(a1); add a0,a0,a2; sw a0,0x104(a1); li a7,93; ecall
    ByteBuffer code = ByteBuffer.allocate(28).order(ByteOrder.LITTLE_ENDIAN);
    code.asIntBuffer()
        .put(
            new int[] {
              0x000105b7, 0x1005a503, 0x1045a603, 0x00c50533, 0x10a5a223, 0x05d00893, 0x73
            });
    List<Segment> segments =
        List.of(
            Segment.of(0x10000, code.array()).withPermissions(Permissions.CODE),
            Segment.of(0x10100, new byte[] {42, 0, 0, 0})
                .withZeroFill(1 << 20)
                .withPermissions(Permissions.DATA));
    Path file = folder.resolve("program");
    ImageFormat.ELF.write(
        Image.of(Cells.BYTES, segments).withEntry(0x10000).withElf(new ElfTarget(243, bits, 0)),
        WriteOptions.DEFAULT,
        file);
    assertTrue(Tools.output(folder, GNU + "objdump", "-d", file).contains("ecall"));
    assertEquals(42, Tools.run(folder, "qemu-riscv" + bits, file).status());
  }

  @Test
  void banksKeepTheirLoadAddressesAndSymbolsAndNoEntryIsInvented() {
    List<Section> banks =
        List.of(1, 2).stream()
            .map(
                n ->
                    new Section(
                        "bank" + n,
                        Segment.of(0x8000, new byte[n]).loadedAt(0x100 * n),
                        List.of(Symbol.label("in" + n, 0x8000))))
            .toList();
    Image image =
        Image.of(Cells.BYTES, banks.stream().map(Section::contents).toList()).withSections(banks);
    Image read =
        ImageFiles.elf("banks", ImageFormat.ELF.encode(image, WriteOptions.DEFAULT), Cells.BYTES);
    assertEquals(banks, read.sections());
    assertTrue(read.entry().isEmpty());
  }

  @Test
  void readsWhatBinutilsMakes() throws IOException {
    Files.writeString(
        folder.resolve("a.s"), ".globl _start\n_start: ecall\n.data\nv: .word 7\n.bss\n.zero 64\n");
    Tools.output(folder, GNU + "as", "a.s", "-o", "a.o");
    Tools.output(folder, GNU + "ld", "a.o", "-Ttext=0x180000000", "-o", "a");
    Image image = ImageFiles.read(folder.resolve("a"), Cells.BYTES, 0);
    assertEquals(0x180000000L, image.start());
    assertEquals(
        List.of(".text", ".data", ".bss"), image.sections().stream().map(Section::name).toList());
    assertArrayEquals(new byte[] {7, 0, 0, 0}, image.segments().getLast().bytes());
    assertTrue(image.segments().getLast().zeroFill() >= 64);
    Image object = ImageFiles.read(folder.resolve("a.o"), Cells.BYTES, 0);
    assertArrayEquals(new byte[] {0x73, 0, 0, 0}, object.segments().getFirst().bytes());
  }

  @ParameterizedTest
  @ValueSource(ints = {32, 64})
  void damagedFilesGiveAnImageOrAFinding(int bits) {
    byte[] sound =
        ImageFormat.ELF.encode(sample(bits, ByteOrder.LITTLE_ENDIAN, 8), WriteOptions.DEFAULT);
    var random = new Random(bits);
    int refused = 0;
    for (int trial = 0; trial < 10_000; trial++) {
      byte[] bytes = trial < 300 ? Arrays.copyOf(sound, trial) : sound.clone();
      for (int i = 0; trial >= 300 && i < 4; i++) {
        int at =
            random.nextBoolean() ? random.nextInt(180) : bytes.length - 1 - random.nextInt(460);
        bytes[at] = (byte) (random.nextBoolean() ? -1 : random.nextInt());
      }
      try {
        ImageFiles.elf("damaged", bytes, Cells.BYTES);
      } catch (Refusal refusal) {
        assertTrue(
            List.of(ImageCode.BAD_ELF, ImageCode.WRONG_KIND)
                .contains(refusal.findings().getFirst().code()));
        refused++;
      }
    }
    assertTrue(refused > 1000);
  }
}
