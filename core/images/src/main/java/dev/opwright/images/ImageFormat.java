package dev.opwright.images;

import java.nio.file.Path;

/** The files that an image can be written as; docs/formats.md describes them. */
public enum ImageFormat {
  BIN,
  HEX,
  SREC,
  ELF,
  TAP,
  READMEMH,
  READMEMB,
  MIF,
  COE,
  LOGISIM;

  /** The file's contents. Throws a {@code Refusal} if the format cannot hold the image. */
  public byte[] encode(Image image, WriteOptions options) {
    boolean ofWords = compareTo(READMEMH) >= 0;
    if (!ofWords
        && (options.wordBits().isPresent()
            || options.lane().isPresent()
            || options.depth().isPresent())) {
      throw ImageCode.BAD_LAYOUT.refusal(
          "this format has no word width, byte lanes or depth",
          "they apply to readmemh, readmemb, mif, coe and logisim");
    }
    return switch (this) {
      case BIN -> Flat.of(image, options, 1, ImageFiles.MAX_BYTES).bytes();
      case HEX -> IntelHex.write(image);
      case SREC -> Srecords.write(image);
      case ELF -> new ElfWriter(image).write();
      case TAP -> Tape.write(image, options);
      case READMEMH -> new Words(image, options).readmem(16);
      case READMEMB -> new Words(image, options).readmem(2);
      case MIF -> new Words(image, options).mif();
      case COE -> new Words(image, options).coe();
      case LOGISIM -> new Words(image, options).logisim();
    };
  }

  /** Writes the file whole or not at all. An ELF file is made executable. */
  public void write(Image image, WriteOptions options, Path file) {
    OutputFile.write(file, encode(image, options), this == ELF);
  }
}
