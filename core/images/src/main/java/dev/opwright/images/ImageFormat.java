package dev.opwright.images;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** The files that an image can be written as; docs/formats.md describes them. */
public enum ImageFormat {
  BIN(Settings.FLAT, "bin", "rom", "com"),
  HEX(Settings.NONE, "hex", "ihex", "ihx", "eep"),
  SREC(Settings.NONE, "srec", "s19", "s28", "s37", "mot"),
  ELF(Settings.NONE, "elf"),
  TAP(Settings.TAPE, "tap"),
  SNA(Settings.NONE, "sna"),
  NEX(Settings.NONE, "nex"),
  PRG(Settings.FLAT, "prg"),
  READMEMH(Settings.WORDS, "mem", "memh"),
  READMEMB(Settings.WORDS, "memb"),
  MIF(Settings.WORDS, "mif"),
  COE(Settings.WORDS, "coe"),
  LOGISIM(Settings.WORDS);

  /** The parts of {@link WriteOptions} that a format obeys, by their names as options. */
  private static final class Settings {
    static final String NONE = "";
    static final String FLAT = "base fill";
    static final String TAPE = FLAT + " loader";
    static final String WORDS = FLAT + " word-width lane depth";
  }

  private final String settings;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> endings;

  ImageFormat(String settings, String... endings) {
    this.settings = settings;
    this.endings = List.of(endings);
  }

  /** The format that a file's ending stands for, in any letter case. */
  public static Optional<ImageFormat> ofFile(Path file) {
    String ending = ImageFiles.ending(file);
    return Arrays.stream(values()).filter(it -> it.endings.contains(ending)).findFirst();
  }

  /** Whether it obeys a setting: base, fill, word-width, lane, depth or loader. */
  public boolean takes(String setting) {
    return List.of(settings.split(" ")).contains(setting);
  }

  /** The names of the formats that obey a setting, for a message. */
  public static String taking(String setting) {
    return Arrays.stream(values())
        .filter(it -> it.takes(setting))
        .map(ImageFormat::toString)
        .collect(Collectors.joining(", "));
  }

  /** The file's contents. Throws a {@code Refusal} if the format cannot hold the image. */
  public byte[] encode(Image image, WriteOptions options) {
    for (String setting : options.given()) {
      if (!takes(setting)) {
        throw ImageCode.BAD_LAYOUT.refusal(
            "the format " + this + " has no " + setting, "it applies to " + taking(setting));
      }
    }
    if (!image.cells().holds(options.fill())) {
      throw ImageCode.BAD_LAYOUT.refusal(
          "the fill " + options.fill() + " does not fit in a cell",
          "a cell has " + image.cells().bits() + " bits");
    }
    return switch (this) {
      case BIN -> Flat.of(image, options, 1, ImageFiles.MAX_BYTES).bytes();
      case HEX -> IntelHex.write(image);
      case SREC -> Srecords.write(image);
      case ELF -> new ElfWriter(image).write();
      case TAP -> Tape.write(image, options);
      case SNA -> SpectrumSnapshots.sna(image);
      case NEX -> SpectrumSnapshots.nex(image);
      case PRG -> Prg.write(image, options);
      case READMEMH -> new Words(image, options).readmem(16);
      case READMEMB -> new Words(image, options).readmem(2);
      case MIF -> new Words(image, options).mif();
      case COE -> new Words(image, options).coe();
      case LOGISIM -> new Words(image, options).logisim();
    };
  }

  /** Writes the file whole or not at all. An ELF file is made executable. */
  public void write(Image image, WriteOptions options, Path file) {
    addTo(new OutputSet(), image, options, file).write();
  }

  /** As {@link #write}, together with other files. */
  public OutputSet addTo(OutputSet outputs, Image image, WriteOptions options, Path file) {
    return outputs.add(file, encode(image, options), this == ELF);
  }

  /** The name as users write it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
