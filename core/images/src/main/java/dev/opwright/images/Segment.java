package dev.opwright.images;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.OptionalInt;

/** An immutable run of memory. Addresses are unsigned and count cells; sizes count bytes. */
public final class Segment {
  private final long address;
  private final long loadAddress;
  private final ByteBuffer data;
  private final long zeroFill;
  private final Permissions permissions;
  private final OptionalInt bank;

  /** Shares the data, which no one may change afterwards. */
  Segment(long address, long loadAddress, ByteBuffer data, long zeroFill, Permissions permissions) {
    this(address, loadAddress, data, zeroFill, permissions, OptionalInt.empty());
  }

  private Segment(
      long address,
      long loadAddress,
      ByteBuffer data,
      long zeroFill,
      Permissions permissions,
      OptionalInt bank) {
    if (zeroFill < 0) {
      throw new IllegalArgumentException("negative size " + zeroFill);
    }
    this.address = address;
    this.loadAddress = loadAddress;
    this.data = data;
    this.zeroFill = zeroFill;
    this.permissions = permissions;
    this.bank = bank;
  }

  /** A copy of the bytes, loaded where they run, with all permissions. */
  public static Segment of(long address, byte[] bytes) {
    return new Segment(address, address, ByteBuffer.wrap(bytes.clone()), 0, Permissions.ALL);
  }

  /** The same, stored at another address than it runs at. */
  public Segment loadedAt(long loadAddress) {
    return new Segment(address, loadAddress, data, zeroFill, permissions, bank);
  }

  /** The same, running at another address. */
  public Segment runningAt(long address) {
    return new Segment(address, loadAddress, data, zeroFill, permissions, bank);
  }

  /** The same, followed by this many zero bytes that no file needs to hold. */
  public Segment withZeroFill(long zeroFill) {
    return new Segment(address, loadAddress, data, zeroFill, permissions, bank);
  }

  public Segment withPermissions(Permissions permissions) {
    return new Segment(address, loadAddress, data, zeroFill, permissions, bank);
  }

  public Segment inBank(OptionalInt bank) {
    return new Segment(address, loadAddress, data, zeroFill, permissions, bank);
  }

  /** Which of the banks that share its address holds it; empty if it is in none. */
  public OptionalInt bank() {
    return bank;
  }

  /** Where the program expects it. */
  public long address() {
    return address;
  }

  /** Where a ROM holds it. */
  public long loadAddress() {
    return loadAddress;
  }

  /** A copy of the bytes, without the zero fill. */
  public byte[] bytes() {
    byte[] copy = new byte[size()];
    data.get(0, copy);
    return copy;
  }

  /** The number of bytes, without the zero fill. */
  public int size() {
    return data.limit();
  }

  public long zeroFill() {
    return zeroFill;
  }

  public Permissions permissions() {
    return permissions;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Segment that
        && address == that.address
        && loadAddress == that.loadAddress
        && zeroFill == that.zeroFill
        && bank.equals(that.bank)
        && permissions.equals(that.permissions)
        && data.equals(that.data);
  }

  @Override
  public int hashCode() {
    return Objects.hash(address, loadAddress, zeroFill, permissions, data);
  }

  @Override
  public String toString() {
    return "%d+%d bytes at %#x, loaded at %#x".formatted(size(), zeroFill, address, loadAddress);
  }
}
