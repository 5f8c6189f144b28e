MODULE Syntax;
CONST Bad = 19B; (* E5001 *)
TYPE R = RECORD a INTEGER; b: CHAR END; (* E0006 *)
VAR i: INTEGER;
PROCEDURE P;
BEGIN
  IF i > THEN i := 1; i := 2 ELSE i := 3 END; (* E0006 *)
  i = 4; (* E0006 *)
  i := 5
  i := 6 (* E0006 *)
END Q; (* E5002 *)
BEGIN
  WHILE i > 0 i := 0 END (* E0006 *)
END Syntax.
