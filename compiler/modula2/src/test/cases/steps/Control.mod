MODULE Control;
FROM InOut IMPORT Write, WriteInt, WriteLn;
VAR i, n: INTEGER;
BEGIN
  FOR i := -2 TO 9 DO
    CASE i OF -2, 0: Write("a") | 1..3: Write("b") | 5: Write("c") | 8: Write("d") ELSE Write("-") END
  END;
  n := 27; i := 0;
  WHILE n # 1 DO
    IF ODD(n) THEN n := 3 * n + 1 ELSE n := n DIV 2 END;
    INC(i)
  END;
  REPEAT DEC(i, 10) UNTIL i < 50;
  LOOP
    INC(n, n);
    IF n > i THEN EXIT END
  END;
  WriteInt(i, 4); WriteInt(n, 4); WriteLn
END Control.
