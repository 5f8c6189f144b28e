MODULE Leniencies;
FROM SYSTEM IMPORT ADR;
FROM InOut IMPORT WriteInt, WriteString, WriteLn;
TYPE Four = ARRAY [0..3] OF CHAR; Chars = POINTER TO CHAR;
CONST short = Four{"x", "y", "z"}; joined = Four{"ab", "cd"};
VAR p: Chars; four: Four;
  roomy: ARRAY [0..7] OF CHAR; tight: ARRAY [0..2] OF CHAR; i: INTEGER; bits: BITSET;
PROCEDURE Fill(VAR text: ARRAY OF CHAR);
BEGIN text := "abc" END Fill;
BEGIN
  roomy := "longer"; Fill(roomy); Fill(tight); WriteString(roomy); WriteString(tight);
  bits := {1, 2}; i := ORD(roomy[0]) - ORD(roomy[2]);
  WriteInt(ORD(bits), 2); WriteInt(i, 3); WriteInt(ADR(roomy[5]) - ADR(roomy), 2); WriteLn;
  four := joined; WriteString(four); four := short; WriteString(four);
  p := ADR(four); INC(p, VAL(Chars, 2)); WriteInt(ORD(p^), 4); WriteLn
END Leniencies.
