MODULE Files;
IMPORT IOChan, IOResult, RndFile, STextIO, SWholeIO, TextIO, WholeIO;
VAR f: IOChan.ChanId; result: RndFile.OpenResults; i, n, sum: INTEGER; word: ARRAY [0..7] OF CHAR;
BEGIN
  RndFile.OpenClean(f, "numbers.txt", RndFile.write + RndFile.old, result);
  FOR i := 1 TO 200 DO WholeIO.WriteInt(f, i, 6); TextIO.WriteLn(f) END;
  RndFile.SetPos(f, 7); TextIO.WriteString(f, "    -2"); RndFile.Close(f);
  RndFile.OpenOld(f, "numbers.txt", RndFile.read, result); sum := 0;
  LOOP
    WholeIO.ReadInt(f, n);
    IF IOResult.ReadResult(f) # IOResult.allRight THEN EXIT END;
    INC(sum, n); TextIO.SkipLine(f)
  END;
  RndFile.SetPos(f, RndFile.EndPos(f) - 7); TextIO.ReadToken(f, word);
  SWholeIO.WriteInt(sum, 1); STextIO.WriteChar(" "); STextIO.WriteString(word);
  RndFile.OpenOld(f, "absent.txt", RndFile.read, result); SWholeIO.WriteCard(ORD(result), 2); STextIO.WriteLn
END Files.
