MODULE Booleans;
FROM InOut IMPORT Write, WriteLn;
VAR i: INTEGER; b: BOOLEAN;
PROCEDURE Noisy(mark: CHAR; value: BOOLEAN): BOOLEAN;
BEGIN Write(mark); RETURN value END Noisy;
BEGIN
  i := -1;
  b := Noisy("a", i > 0) AND Noisy("b", TRUE) OR Noisy("c", ODD(i));
  IF b & ~(Noisy("d", i # -1) OR Noisy("e", i >= 0)) THEN Write("!") END;
  WriteLn
END Booleans.
