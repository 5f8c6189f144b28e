package dev.opwright.emulator.hosts;

import dev.opwright.emulator.AddressSpace;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The disk calls of the BDOS. As in CP/M, a file control block holds all that is known of an open
 * file, so programs may copy one, or never close it.
 */
final class CpmFiles {
  private static final int FAILED = 0xFF;
  private static final int USERS = 32;
  private static final String ANY_NAME = "?".repeat(11);
  private static final int RECORD = 128;
  private static final int RECORDS_PER_EXTENT = 128;
  private static final int EXTENTS_PER_MODULE = 32;
  private static final int MOST_RECORDS = 1 << 16;
  private static final byte END_OF_TEXT = 0x1A;

  // The fields of a file control block.
  private static final int NAME = 1;
  private static final int READ_ONLY = 9;
  private static final int EXTENT = 12;
  private static final int MODULE = 14;
  private static final int COUNT = 15;
  private static final int BLOCKS = 16;
  private static final int CURRENT = 32;
  private static final int RANDOM = 33;

  /** Where the disk's parameters and its map of blocks lie, above the BIOS's jumps. */
  private static final int PARAMETERS = 0xFF40;

  private static final int ALLOCATION = 0xFF60;

  /** A disk of 1,024 blocks of 2 KB, with 256 entries in its first four. */
  private static final byte[] DISK = {64, 0, 4, 15, 0, -1, 3, -1, 0, (byte) 0xF0, 0, 0, 0, 0, 0};

  private final AddressSpace memory;
  private final CpmDisks disks;
  private final Deque<byte[]> entries = new ArrayDeque<>();

  /**
   * By drive, name and user, the files that were found last, so that a read need not list a folder.
   */
  private final Map<String, Path> known = new HashMap<>();

  /** The top bits of a name's characters, which a folder has no place for. */
  private final Map<Path, Integer> attributes = new HashMap<>();

  private long buffer = RECORD;
  private int drive;
  private int loggedIn = 1;
  private int protectedDrives;

  /** The address of the control block of the call at hand. */
  private long block;

  /** The user who makes that call. */
  private int user;

  CpmFiles(AddressSpace memory, CpmDisks disks) {
    this.memory = memory;
    this.disks = disks;
  }

  long call(int function, long argument, int user) {
    block = argument;
    this.user = user;
    try {
      return function < 15 || function > 23 && function < 33 && function != 30 || function == 37
          ? onDisk(function, (int) argument)
          : onFile(function);
    } catch (IOException e) {
      throw CpmDisks.error(drive, String.valueOf(e.getMessage()));
    }
  }

  private long onDisk(int function, int argument) throws IOException {
    switch (function) {
      case 13 -> {
        buffer = RECORD;
        drive = 0;
        loggedIn = 1;
        protectedDrives = 0;
      }
      case 14 -> drive = (argument & 0xFF) == 0 ? 0 : select(argument & 0xFF);
      case 26 -> buffer = argument;
      case 27 -> fillAllocation();
      case 28 -> protectedDrives |= 1 << drive;
      case 31 -> memory.writeBytes(PARAMETERS, DISK);
      case 37 -> {
        loggedIn &= ~argument;
        protectedDrives &= ~argument;
      }
      default -> {}
    }
    return switch (function) {
      case 24 -> loggedIn;
      case 25 -> drive;
      case 27 -> ALLOCATION;
      case 29 -> protectedDrives;
      case 31 -> PARAMETERS;
      default -> 0;
    };
  }

  private int select(int other) throws IOException {
    disks.folder(other);
    loggedIn |= 1 << other;
    return other;
  }

  private void fillAllocation() throws IOException {
    long used = 4;
    for (int owner = 0; owner < USERS; owner++) {
      for (Path file : disks.find(drive, owner, ANY_NAME).values()) {
        used += Math.ceilDiv(Files.size(file), 2048);
      }
    }
    for (int at = 0; at < 128; at++) {
      memory.write(ALLOCATION + at, 0xFF00 >> Math.clamp(used - 8L * at, 0, 8) & 0xFF);
    }
  }

  private long onFile(int function) throws IOException {
    return switch (function) {
      case 15 -> open();
      case 16 -> file() == null ? FAILED : 0;
      case 17 -> search();
      case 18 -> nextEntry();
      case 19 -> delete();
      case 20, 21 -> transfer(position(), function == 21, true);
      case 22 -> make();
      case 23 -> rename();
      case 30 -> setAttributes();
      case 33, 34, 40 ->
          get(RANDOM + 2) != 0
              ? 6
              : transfer(get(RANDOM) | get(RANDOM + 1) << 8, function != 33, false);
      case 35 -> file() instanceof Path file ? setRandom(records(file)) : setRandom(0) | FAILED;
      case 36 -> setRandom(position());
      default -> 0;
    };
  }

  private int get(int field) {
    return (int) memory.read(block + field & 0xFFFF);
  }

  private void set(int field, int value) {
    memory.write(block + field & 0xFFFF, value & 0xFF);
  }

  private int ownDrive() throws IOException {
    return select(get(0) == '?' || (get(0) & 0x1F) == 0 ? drive : (get(0) & 0x1F) - 1);
  }

  private String name(int field) {
    var name = new StringBuilder();
    for (int at = 0; at < 11; at++) {
      name.append((char) (get(field + at) & 0x7F));
    }
    return name.toString().toUpperCase(Locale.ROOT);
  }

  private SortedMap<String, Path> matches() throws IOException {
    return disks.find(ownDrive(), user, name(NAME));
  }

  private @Nullable Path file() throws IOException {
    String key = ownDrive() + name(NAME) + user;
    if (!known.containsKey(key)) {
      matches().values().stream().findFirst().ifPresent(it -> known.put(key, it));
    }
    return known.get(key);
  }

  private static int records(Path file) throws IOException {
    return (int) Math.min(Math.ceilDiv(Files.size(file), RECORD), MOST_RECORDS);
  }

  private int position() {
    return ((get(MODULE) & 0x3F) * EXTENTS_PER_MODULE + get(EXTENT) % EXTENTS_PER_MODULE)
            * RECORDS_PER_EXTENT
        + get(CURRENT);
  }

  private int setRandom(int record) {
    for (int at = 0; at < 3; at++) {
      set(RANDOM + at, record >> 8 * at);
    }
    return 0;
  }

  private byte[] entry(String name, Path file, int extent) throws IOException {
    byte[] entry = Arrays.copyOf(("\0" + name).getBytes(StandardCharsets.US_ASCII), 32);
    int bits = attributes.getOrDefault(file, 0) | (Files.isWritable(file) ? 0 : 1 << READ_ONLY);
    for (int at = NAME; at < EXTENT; at++) {
      entry[at] |= (byte) ((bits >> at & 1) << 7);
    }
    int count =
        Math.clamp(records(file) - (long) extent * RECORDS_PER_EXTENT, 0, RECORDS_PER_EXTENT);
    entry[EXTENT] = (byte) (extent % EXTENTS_PER_MODULE);
    entry[MODULE] = (byte) (extent / EXTENTS_PER_MODULE);
    entry[COUNT] = (byte) count;
    for (int at = 0; at < Math.ceilDiv(count, 16); at++) {
      entry[BLOCKS + 2 * at] = (byte) (4 + at);
    }
    return entry;
  }

  private void describe(String name, Path file, int extent) throws IOException {
    byte[] entry = entry(name, file, extent);
    for (int at = NAME; at < entry.length; at++) {
      set(at, entry[at]);
    }
  }

  private static int extents(Path file) throws IOException {
    return Math.max(1, Math.ceilDiv(records(file), RECORDS_PER_EXTENT));
  }

  private int open() throws IOException {
    known.clear();
    Map.Entry<String, Path> first = matches().firstEntry();
    int extent = get(EXTENT) == '?' ? 0 : get(EXTENT) % EXTENTS_PER_MODULE;
    if (first == null || extent >= extents(first.getValue())) {
      return FAILED;
    }
    describe(first.getKey(), first.getValue(), extent);
    return 0;
  }

  /** With {@code ?} for a drive, it finds every entry of every user. */
  private int search() throws IOException {
    entries.clear();
    if (get(0) == '?') {
      for (int owner = 0; owner < USERS; owner++) {
        list(disks.find(drive, owner, ANY_NAME), owner, true);
      }
    } else {
      list(matches(), user, get(EXTENT) == '?');
    }
    return nextEntry();
  }

  private void list(Map<String, Path> files, int owner, boolean allExtents) throws IOException {
    for (var file : files.entrySet()) {
      for (int extent = 0; extent < extents(file.getValue()); extent++) {
        if (allExtents || extent == get(EXTENT) % EXTENTS_PER_MODULE) {
          entries.add(entry(file.getKey(), file.getValue(), extent));
          entries.getLast()[0] = (byte) owner;
        }
      }
    }
  }

  private int nextEntry() {
    if (!(entries.poll() instanceof byte[] entry)) {
      return FAILED;
    }
    byte[] record = Arrays.copyOf(entry, RECORD);
    Arrays.fill(record, entry.length, RECORD, (byte) 0xE5);
    deliver(record);
    return 0;
  }

  private void deliver(byte[] record) {
    for (int at = 0; at < RECORD; at++) {
      memory.write(buffer + at & 0xFFFF, record[at] & 0xFF);
    }
  }

  private void requireWritable(@Nullable Path file) throws IOException {
    if ((protectedDrives >> ownDrive() & 1) != 0) {
      throw CpmDisks.error(ownDrive(), "the drive is read-only");
    } else if (file != null
        && (!Files.isWritable(file) || (attributes.getOrDefault(file, 0) >> READ_ONLY & 1) != 0)) {
      throw CpmDisks.error(ownDrive(), "`" + file.getFileName() + "` is read-only");
    }
  }

  private int delete() throws IOException {
    known.clear();
    SortedMap<String, Path> files = matches();
    for (Path file : files.values()) {
      requireWritable(file);
      Files.delete(file);
      attributes.remove(file);
    }
    return files.isEmpty() ? FAILED : 0;
  }

  /**
   * CP/M would list a name twice. Here the old file is emptied, unless an extent is added to it.
   */
  private int make() throws IOException {
    known.clear();
    String name = name(NAME);
    Path old = name.contains("?") ? null : file();
    requireWritable(old);
    Path file = old != null ? old : disks.fresh(ownDrive(), user, name);
    int extent = get(EXTENT) % EXTENTS_PER_MODULE;
    if (file == null) {
      return FAILED;
    } else if (old == null || extent == 0) {
      Files.write(file, new byte[0]);
    }
    describe(name, file, extent);
    return 0;
  }

  private int rename() throws IOException {
    known.clear();
    String name = name(BLOCKS + NAME);
    Path from = file();
    Path to =
        from != null && disks.find(ownDrive(), user, name).isEmpty()
            ? disks.fresh(ownDrive(), user, name)
            : null;
    if (from == null || to == null) {
      return FAILED;
    }
    requireWritable(from);
    Files.move(from, to);
    known.clear();
    return 0;
  }

  private int setAttributes() throws IOException {
    requireWritable(null);
    int bits = 0;
    for (int at = NAME; at < EXTENT; at++) {
      bits |= get(at) >> 7 << at;
    }
    SortedMap<String, Path> files = matches();
    for (Path file : files.values()) {
      attributes.put(file, bits);
    }
    return files.isEmpty() ? FAILED : 0;
  }

  private int transfer(int record, boolean writes, boolean advances) throws IOException {
    if (!(file() instanceof Path file) || record >= MOST_RECORDS) {
      return writes ? 2 : 1;
    }
    int extent = record / RECORDS_PER_EXTENT;
    boolean exists = writes || record < records(file);
    if (!exists && (advances || extent >= extents(file))) {
      return advances ? 1 : 4;
    } else if (writes) {
      requireWritable(file);
      write(file, record);
    } else if (exists) {
      read(file, record);
    }
    set(EXTENT, extent % EXTENTS_PER_MODULE);
    set(MODULE, extent / EXTENTS_PER_MODULE);
    set(COUNT, Math.min(records(file) - extent * RECORDS_PER_EXTENT, RECORDS_PER_EXTENT));
    set(CURRENT, record % RECORDS_PER_EXTENT + (advances ? 1 : 0));
    return exists ? 0 : 1;
  }

  private void read(Path file, int record) throws IOException {
    byte[] bytes = new byte[RECORD];
    Arrays.fill(bytes, END_OF_TEXT);
    try (var in = new RandomAccessFile(file.toFile(), "r")) {
      in.seek((long) record * RECORD);
      in.readFully(bytes, 0, (int) Math.min(RECORD, in.length() - in.getFilePointer()));
    }
    deliver(bytes);
  }

  private void write(Path file, int record) throws IOException {
    try (var out = new RandomAccessFile(file.toFile(), "rw")) {
      // A last record that is short keeps the padding with which it is read.
      out.seek(out.length());
      while (out.length() % RECORD != 0) {
        out.write(END_OF_TEXT);
      }
      byte[] bytes = new byte[RECORD];
      for (int at = 0; at < RECORD; at++) {
        bytes[at] = (byte) memory.read(buffer + at & 0xFFFF);
      }
      out.seek((long) record * RECORD);
      out.write(bytes);
    }
  }
}
