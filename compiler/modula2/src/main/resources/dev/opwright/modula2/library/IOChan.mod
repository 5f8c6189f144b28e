IMPLEMENTATION MODULE IOChan;

IMPORT Primitives, Runtime;

PROCEDURE InvalidChan(): ChanId;
BEGIN RETURN NIL END InvalidChan;

PROCEDURE ReadResult(chan: ChanId): ReadResults;
BEGIN
  IF chan = NIL THEN RETURN endOfInput ELSE RETURN chan^.result END
END ReadResult;

PROCEDURE SetReadResult(chan: ChanId; result: ReadResults);
BEGIN
  IF chan # NIL THEN chan^.result := result END
END SetReadResult;

PROCEDURE Look(chan: ChanId; VAR ch: CHAR; VAR result: ReadResults);
BEGIN
  WHILE Streams.Peek(chan, ch) AND (ch = 15C) DO Streams.Read(chan, ch) END;
  IF NOT Streams.Peek(chan, ch) THEN
    result := endOfInput
  ELSIF ch = 12C THEN
    result := endOfLine
  ELSE
    result := allRight
  END;
  SetReadResult(chan, result)
END Look;

PROCEDURE Skip(chan: ChanId);
VAR ch: CHAR;
BEGIN
  IF Streams.Read(chan, ch) THEN SetReadResult(chan, allRight) ELSE SetReadResult(chan, endOfInput) END
END Skip;

PROCEDURE SkipLook(chan: ChanId; VAR ch: CHAR; VAR result: ReadResults);
BEGIN Skip(chan); Look(chan, ch, result) END SkipLook;

PROCEDURE TextRead(chan: ChanId; to: ADDRESS; most: CARDINAL; VAR count: CARDINAL);
VAR text: Runtime.Chars; ch: CHAR; result: ReadResults;
BEGIN
  text := to; count := 0; result := allRight;
  WHILE (count < most) AND (result = allRight) DO
    Look(chan, ch, result);
    IF result = allRight THEN text^[count] := ch; INC(count); Skip(chan) END
  END;
  IF count > 0 THEN SetReadResult(chan, allRight) END
END TextRead;

PROCEDURE RawRead(chan: ChanId; to: ADDRESS; most: CARDINAL; VAR count: CARDINAL);
BEGIN
  count := Streams.ReadBytes(chan, to, most);
  IF (count = 0) AND (most > 0) THEN SetReadResult(chan, endOfInput) ELSE SetReadResult(chan, allRight) END
END RawRead;

PROCEDURE Reset(chan: ChanId);
BEGIN Streams.Seek(chan, 0, Primitives.fromStart) END Reset;

PROCEDURE GetName(chan: ChanId; VAR name: ARRAY OF CHAR);
BEGIN
  name[0] := 0C;
  IF (chan # NIL) AND (chan^.name # NIL) THEN Runtime.CopyString(chan^.name, name) END
END GetName;

END IOChan.
