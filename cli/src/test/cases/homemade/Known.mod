MODULE Known;
FROM InOut IMPORT WriteInt, WriteLn;
VAR i: INTEGER;
BEGIN
  FOR i := -2 TO 0 DO WriteInt(i * 100, 5) END;
  WriteLn
END Known.
