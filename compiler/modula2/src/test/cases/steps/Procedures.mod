MODULE Procedures;
FROM InOut IMPORT WriteInt, WriteLn;
TYPE Step = PROCEDURE (INTEGER): INTEGER;
VAR a: ARRAY [5..7] OF INTEGER;
PROCEDURE Square(n: INTEGER): INTEGER;
BEGIN RETURN n * n END Square;
(* The value parameter is a copy, although the same array is changed through the other. *)
PROCEDURE Reverse(from: ARRAY OF INTEGER; VAR to: ARRAY OF INTEGER; step: Step);
VAR at: CARDINAL;
  PROCEDURE Outer;
    PROCEDURE Inner;
    BEGIN to[at] := step(from[HIGH(from) - at]) END Inner;
  BEGIN Inner END Outer;
BEGIN
  FOR at := 0 TO HIGH(to) DO Outer END
END Reverse;
BEGIN
  a[5] := 1; a[6] := 2; a[7] := 3;
  Reverse(a, a, Square);
  WriteInt(a[5], 2); WriteInt(a[6], 2); WriteInt(a[7], 2); WriteLn
END Procedures.
