IMPLEMENTATION MODULE RawIO;

FROM SYSTEM IMPORT ADR;
IMPORT IOChan, IOConsts;

PROCEDURE Read(chan: ChanId; VAR to: ARRAY OF LOC);
VAR count: CARDINAL;
BEGIN
  IOChan.RawRead(chan, ADR(to), SIZE(to), count);
  IF (count > 0) AND (count < SIZE(to)) THEN IOChan.SetReadResult(chan, IOConsts.wrongFormat) END
END Read;

PROCEDURE Write(chan: ChanId; from: ARRAY OF LOC);
BEGIN IOChan.RawWrite(chan, ADR(from), SIZE(from)) END Write;

END RawIO.
