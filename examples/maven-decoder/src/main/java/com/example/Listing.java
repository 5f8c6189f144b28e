package com.example;

/** Lists a small program with the decoder that the build generated. */
public final class Listing {
  public static void main(String[] arguments) {
    byte[] code = {0x21, (byte) 0xe8, 0x03, 0x11, 0x30, (byte) 0xfd};
    ToyDecoder decoder = new ToyDecoder();
    for (int at = 0; at < code.length; at += decoder.length()) {
      decoder.decode(code, at, code.length, at);
      System.out.printf("%04x  %s%n", at, decoder);
      if (decoder.kind() == ToyDecoder.Kind.BNZ) {
        System.out.println("  jumps to " + decoder.getT());
      }
    }
  }
}
