MODULE DotProduct;
(* With examples/mac.isa, the statement in Dot becomes one multiply-and-add instruction. *)

FROM InOut IMPORT WriteInt, WriteLn;

CONST last = 99;
VAR a, b: ARRAY [0..last] OF INTEGER; k: INTEGER;

PROCEDURE Dot(): INTEGER;
VAR i, s: INTEGER;
BEGIN
  s := 0;
  FOR i := 0 TO last DO s := s + a[i] * b[i] END;
  RETURN s
END Dot;

BEGIN
  FOR k := 0 TO last DO a[k] := k; b[k] := last - k END;
  WriteInt(Dot(), 1); WriteLn
END DotProduct.
