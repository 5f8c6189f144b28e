MODULE Types;
FROM InOut IMPORT WriteString, WriteLine; (* E5005 *)
TYPE
  Colour = (red, green);
  Loop = RECORD inner: Loop END; (* E5007 *)
  Pair = RECORD a, b: INTEGER END;
  Backwards = [9..1]; (* E5011 *)
  Dangling = POINTER TO Nothing; (* E5005 *)
  Huge = SET OF INTEGER; (* E5015 *)
CONST Zero = 1 DIV 0; (* E5011 *)
VAR
  i: INTEGER; c: CARDINAL; x: REAL; p: Pair; b: Backwards; d: Dangling;
  short: ARRAY [0..2] OF CHAR;
  i: CHAR; (* E5006 *)
PROCEDURE Twice(VAR n: INTEGER): INTEGER;
BEGIN
  RETURN (* E5013 *)
END Twice;
BEGIN
  WriteLine(b + Zero, d^.anything);
  i := i + c; (* E5008 *)
  x := 1; (* E5008 *)
  c := -1; (* E5011 *)
  short := "long"; (* E5008 *)
  short[3] := "a"; (* E5011 *)
  p.c := 1; (* E5005 *)
  i := (missing + 1) * missing; (* E5005 *)
  i := Twice(c); (* E5008 *)
  i := Twice(3); (* E5009 *)
  i := Twice(i, i); (* E5012 *)
  Twice(i); (* E5008 *)
  i := WriteString("a"); (* E5008 *)
  i := Colour; (* E5009 *)
  red := green; (* E5009 *)
  IF i THEN END; (* E5008 *)
  IF p = p THEN END; (* E5008 *)
  IF i < c THEN END; (* W5017 *)
  WITH i DO a := b END; (* E5008 *)
  CASE i OF 1..3: | 2: END; (* E5006 *)
  CASE i OF c: END; (* E5010 *)
  FOR x := 1 TO 2 DO END; (* E5008 *)
  FOR i := 1 TO 2 BY 0 DO END; (* E5011 *)
  NEW(d); (* E5005 *)
  EXIT (* E5013 *)
END Types.
