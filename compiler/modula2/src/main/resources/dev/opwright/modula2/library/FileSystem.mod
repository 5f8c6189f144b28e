IMPLEMENTATION MODULE FileSystem;

FROM SYSTEM IMPORT ADR;
FROM Primitives IMPORT readOnly, readWrite, create, truncate, fromStart;

PROCEDURE Lookup(VAR f: File; name: ARRAY OF CHAR; new: BOOLEAN);
BEGIN
  f.stream := Streams.Open(name, readWrite + ORD(new) * (create + truncate)); f.eof := FALSE;
  IF (f.stream = NIL) AND NOT new THEN f.stream := Streams.Open(name, readOnly) END;
  IF f.stream = NIL THEN f.res := notdone ELSE f.res := done END
END Lookup;

PROCEDURE Close(VAR f: File);
BEGIN Streams.Close(f.stream); f.stream := NIL END Close;

PROCEDURE SetOpen(VAR f: File);
BEGIN f.eof := FALSE END SetOpen;

PROCEDURE ReadNBytes(VAR f: File; to: ADDRESS; count: CARDINAL; VAR read: CARDINAL);
BEGIN read := Streams.ReadBytes(f.stream, to, count); f.eof := read < count END ReadNBytes;

PROCEDURE WriteNBytes(VAR f: File; from: ADDRESS; count: CARDINAL; VAR written: CARDINAL);
BEGIN
  Streams.WriteBytes(f.stream, from, count); written := count;
  IF (f.stream = NIL) OR f.stream^.failed THEN f.res := notdone; written := 0 END
END WriteNBytes;

PROCEDURE ReadChar(VAR f: File; VAR ch: CHAR);
BEGIN f.eof := NOT Streams.Read(f.stream, ch) END ReadChar;

PROCEDURE WriteChar(VAR f: File; ch: CHAR);
BEGIN Streams.Write(f.stream, ch) END WriteChar;

PROCEDURE ReadByte(VAR f: File; VAR byte: BYTE);
BEGIN ReadChar(f, CHAR(byte)) END ReadByte;

PROCEDURE WriteByte(VAR f: File; byte: BYTE);
BEGIN WriteChar(f, CHAR(byte)) END WriteByte;

PROCEDURE ReadWord(VAR f: File; VAR word: WORD);
VAR read: CARDINAL;
BEGIN ReadNBytes(f, ADR(word), SIZE(word), read) END ReadWord;

PROCEDURE WriteWord(VAR f: File; word: WORD);
BEGIN Streams.WriteBytes(f.stream, ADR(word), SIZE(word)) END WriteWord;

PROCEDURE Again(VAR f: File);
BEGIN Streams.Unread(f.stream) END Again;

PROCEDURE SetPos(VAR f: File; high, low: CARDINAL);
BEGIN Streams.Seek(f.stream, VAL(LONGCARD, high) * 65536 + low, fromStart); f.eof := FALSE END SetPos;

PROCEDURE Reset(VAR f: File);
BEGIN SetPos(f, 0, 0) END Reset;

PROCEDURE Split(position: LONGCARD; VAR high, low: CARDINAL);
BEGIN high := position DIV 65536; low := position MOD 65536 END Split;

PROCEDURE GetPos(VAR f: File; VAR high, low: CARDINAL);
BEGIN Split(Streams.Position(f.stream), high, low) END GetPos;

PROCEDURE Length(VAR f: File; VAR high, low: CARDINAL);
BEGIN Split(Streams.Length(f.stream), high, low) END Length;

END FileSystem.
