IMPLEMENTATION MODULE NumberReading;

FROM IOChan IMPORT Look, SkipLook, SetReadResult;
FROM IOConsts IMPORT ReadResults;
IMPORT Numerals;

PROCEDURE Take(chan: ChanId; real: BOOLEAN; VAR text: ARRAY OF CHAR): BOOLEAN;
VAR ch, previous: CHAR; result: ReadResults; length: CARDINAL;
BEGIN
  Look(chan, ch, result); length := 0; text[0] := 0C; previous := "E";
  WHILE (result = allRight) AND (ch <= " ") DO SkipLook(chan, ch, result) END;
  IF result # allRight THEN RETURN FALSE END;
  WHILE (ch >= "0") AND (ch <= "9") OR ((ch = "+") OR (ch = "-")) AND (previous = "E")
      OR real AND (length > 0) AND ((ch = ".") OR (CAP(ch) = "E")) DO
    Numerals.Put(ch, text, length); previous := CAP(ch); SkipLook(chan, ch, result)
  END;
  RETURN TRUE
END Take;

PROCEDURE Record(chan: ChanId; result: ConvResults);
BEGIN
  CASE result OF
    strAllRight: SetReadResult(chan, allRight)
  | strOutOfRange: SetReadResult(chan, outOfRange)
  ELSE SetReadResult(chan, wrongFormat)
  END
END Record;

END NumberReading.
