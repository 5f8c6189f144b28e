IMPLEMENTATION MODULE Streams;

FROM SYSTEM IMPORT ADR;
IMPORT libc, Primitives, Runtime;

CONST fileBuffer = 16 * SIZE(ADDRESS) * SIZE(ADDRESS);
VAR
  standard: ARRAY [0..2] OF State;
  keyboard: ARRAY [0..8 * SIZE(ADDRESS) * SIZE(ADDRESS) - 1] OF CHAR;
  files: Stream;
  flushesAtExit: BOOLEAN;

PROCEDURE Flush(s: Stream);
BEGIN
  IF s^.writing THEN
    IF NOT Runtime.Write(s^.file, s^.buffer, s^.at) THEN s^.failed := TRUE END;
    s^.at := 0; s^.writing := FALSE
  END
END Flush;

PROCEDURE FlushAll;
VAR s: Stream;
BEGIN
  s := files;
  WHILE s # NIL DO Flush(s); s := s^.next END
END FlushAll;

PROCEDURE Position(s: Stream): ADDRESS;
BEGIN RETURN Primitives.lseek(s^.file, 0, Primitives.fromHere) + s^.at - s^.limit END Position;

PROCEDURE Seek(s: Stream; offset: ADDRESS; whence: INTEGER);
BEGIN
  Flush(s); s^.at := 0; s^.limit := 0; s^.result := notKnown;
  IF Primitives.lseek(s^.file, offset, whence) = Primitives.failure THEN s^.failed := TRUE END
END Seek;

PROCEDURE Length(s: Stream): ADDRESS;
VAR here, end: ADDRESS;
BEGIN
  here := Position(s); Seek(s, 0, Primitives.fromEnd);
  end := Position(s); Seek(s, here, Primitives.fromStart);
  RETURN end
END Length;

PROCEDURE PutBuffered(s: Stream; from: ADDRESS; count: CARDINAL);
BEGIN
  IF s^.limit # 0 THEN Seek(s, Position(s), Primitives.fromStart) END;
  IF count > s^.capacity - s^.at THEN Flush(s) END;
  IF count > s^.capacity THEN
    IF NOT Runtime.Write(s^.file, from, count) THEN s^.failed := TRUE END
  ELSE
    Runtime.Move(ADR(s^.buffer^[s^.at]), from, count); INC(s^.at, count); s^.writing := TRUE
  END
END PutBuffered;

PROCEDURE Open(name: ARRAY OF CHAR; flags: INTEGER): Stream;
VAR s: Stream;
BEGIN
  s := libc.malloc(SIZE(State) + fileBuffer + LENGTH(name) + 1);
  IF s = NIL THEN RETURN NIL END;
  Runtime.Fill(ADDRESS(s), SIZE(State), 0C);
  s^.buffer := ADDRESS(s) + SIZE(State); s^.capacity := fileBuffer; s^.put := PutBuffered;
  s^.name := ADDRESS(s^.buffer) + fileBuffer;
  Runtime.MoveText(s^.name, ADR(name), LENGTH(name), LENGTH(name) + 1);
  s^.file := Primitives.open(s^.name, flags, 666B);
  IF s^.file < 0 THEN libc.free(s); RETURN NIL END;
  s^.next := files; files := s;
  IF NOT flushesAtExit THEN flushesAtExit := libc.atexit(FlushAll) = 0 END;
  RETURN s
END Open;

PROCEDURE Close(s: Stream);
VAR link: POINTER TO Stream;
BEGIN
  link := ADR(files);
  WHILE (link^ # NIL) AND (link^ # s) DO link := ADR(link^^.next) END;
  IF link^ # NIL THEN link^ := s^.next; Flush(s); Primitives.close(s^.file); libc.free(s) END
END Close;

PROCEDURE WriteBytes(s: Stream; from: ADDRESS; count: CARDINAL);
BEGIN
  IF s = NIL THEN RETURN END;
  IF s^.put # NIL THEN s^.put(s, from, count) ELSE Runtime.Write(s^.file, from, count) END
END WriteBytes;

PROCEDURE Write(s: Stream; ch: CHAR);
BEGIN WriteBytes(s, ADR(ch), 1) END Write;

PROCEDURE WriteLn(s: Stream);
BEGIN Write(s, 12C) END WriteLn;

PROCEDURE WriteString(s: Stream; text: ARRAY OF CHAR);
BEGIN WriteBytes(s, ADR(text), LENGTH(text)) END WriteString;

PROCEDURE WriteRight(s: Stream; text: ARRAY OF CHAR; width: CARDINAL);
VAR length: CARDINAL;
BEGIN
  length := LENGTH(text);
  WHILE width > length DO Write(s, " "); DEC(width) END;
  WriteBytes(s, ADR(text), length)
END WriteRight;

PROCEDURE Peek(s: Stream; VAR ch: CHAR): BOOLEAN;
VAR count: ADDRESS;
BEGIN
  ch := 0C;
  IF s = NIL THEN RETURN FALSE END;
  Flush(s);
  IF s^.at = s^.limit THEN
    IF s^.file < 0 THEN RETURN FALSE END;
    IF s^.buffer = NIL THEN s^.buffer := ADR(keyboard); s^.capacity := SIZE(keyboard) END;
    count := Primitives.read(s^.file, s^.buffer, s^.capacity);
    IF (count = 0) OR (count = Primitives.failure) THEN RETURN FALSE END;
    s^.at := 0; s^.limit := count
  END;
  ch := s^.buffer^[s^.at];
  RETURN TRUE
END Peek;

PROCEDURE Read(s: Stream; VAR ch: CHAR): [BOOLEAN];
BEGIN
  IF NOT Peek(s, ch) THEN RETURN FALSE END;
  INC(s^.at);
  RETURN TRUE
END Read;

PROCEDURE Unread(s: Stream);
BEGIN
  IF (s # NIL) AND NOT s^.writing AND (s^.at > 0) THEN DEC(s^.at) END
END Unread;

PROCEDURE ReadBytes(s: Stream; to: Chars; count: CARDINAL): CARDINAL;
VAR done: CARDINAL; ch: CHAR;
BEGIN
  done := 0;
  WHILE (done < count) AND Read(s, ch) DO to^[done] := ch; INC(done) END;
  RETURN done
END ReadBytes;

PROCEDURE ReadWord(s: Stream; VAR text: ARRAY OF CHAR): [CHAR];
VAR ch: CHAR; length: CARDINAL;
BEGIN
  WHILE Read(s, ch) AND (ch <= " ") DO END;
  length := 0;
  WHILE ch > " " DO
    IF length <= HIGH(text) THEN text[length] := ch; INC(length) END;
    Read(s, ch)
  END;
  IF length <= HIGH(text) THEN text[length] := 0C END;
  IF ch = 15C THEN Read(s, ch) END;
  RETURN ch
END ReadWord;

PROCEDURE ReadLine(s: Stream; VAR text: ARRAY OF CHAR);
VAR ch: CHAR; length: CARDINAL;
BEGIN
  length := 0;
  WHILE Read(s, ch) AND (ch # 12C) DO
    IF (length <= HIGH(text)) AND (ch # 15C) THEN text[length] := ch; INC(length) END
  END;
  IF length <= HIGH(text) THEN text[length] := 0C END
END ReadLine;

BEGIN
  in := ADR(standard[0]); out := ADR(standard[1]); error := ADR(standard[2]);
  out^.file := 1; error^.file := 2

END Streams.
