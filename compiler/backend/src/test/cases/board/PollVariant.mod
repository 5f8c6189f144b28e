MODULE PollVariant;   (* a pointer that a variant record makes from a number *)
FROM InOut IMPORT Write, WriteLn;
TYPE Timer = POINTER TO RECORD low, high: CARDINAL END;
VAR pun: RECORD CASE : BOOLEAN OF TRUE: number: CARDINAL | FALSE: timer: Timer END END;
BEGIN
  pun.number := 0200BFF8H; WriteLn;
  WITH pun.timer^ DO WHILE low < 5000 DO END END;
  Write("k")
END PollVariant.
