IMPLEMENTATION MODULE TextIO;

FROM SYSTEM IMPORT ADR;
FROM IOChan IMPORT Look, SkipLook, SetReadResult;
FROM IOConsts IMPORT ReadResults;
IMPORT IOChan, Numerals;

PROCEDURE ReadChar(chan: ChanId; VAR ch: CHAR);
VAR result: ReadResults;
BEGIN
  Look(chan, ch, result);
  IF result = allRight THEN IOChan.Skip(chan) END
END ReadChar;

PROCEDURE ReadString(chan: ChanId; VAR text: ARRAY OF CHAR);
VAR count: CARDINAL;
BEGIN
  IOChan.TextRead(chan, ADR(text), HIGH(text) + 1, count);
  IF count <= HIGH(text) THEN text[count] := 0C END
END ReadString;

PROCEDURE Gather(chan: ChanId; token: BOOLEAN; VAR text: ARRAY OF CHAR);
VAR ch: CHAR; result: ReadResults; length: CARDINAL;
BEGIN
  Look(chan, ch, result); length := 0; text[0] := 0C;
  WHILE token AND (result = allRight) AND (ch <= " ") DO SkipLook(chan, ch, result) END;
  WHILE (result = allRight) AND NOT (token AND (ch <= " ")) DO
    Numerals.Put(ch, text, length); SkipLook(chan, ch, result)
  END;
  IF length > HIGH(text) + 1 THEN
    SetReadResult(chan, outOfRange)
  ELSIF length > 0 THEN
    SetReadResult(chan, allRight)
  END
END Gather;

PROCEDURE ReadRestLine(chan: ChanId; VAR text: ARRAY OF CHAR);
BEGIN Gather(chan, FALSE, text) END ReadRestLine;

PROCEDURE ReadToken(chan: ChanId; VAR text: ARRAY OF CHAR);
BEGIN Gather(chan, TRUE, text) END ReadToken;

PROCEDURE SkipLine(chan: ChanId);
VAR ch: CHAR; result: ReadResults;
BEGIN
  Look(chan, ch, result);
  WHILE result = allRight DO SkipLook(chan, ch, result) END;
  IF result = endOfLine THEN IOChan.Skip(chan) END
END SkipLine;

END TextIO.
