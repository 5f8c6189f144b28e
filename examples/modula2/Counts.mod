IMPLEMENTATION MODULE Counts;

FROM Storage IMPORT ALLOCATE;
FROM StrLib IMPORT StrCopy, StrEqual, StrLess;

TYPE
  Table = POINTER TO RECORD
    word: ARRAY [0..31] OF CHAR;
    count: CARDINAL;
    left, right: Table
  END;

PROCEDURE Empty(): Table;
BEGIN
  RETURN NIL
END Empty;

PROCEDURE Add(VAR table: Table; word: ARRAY OF CHAR);
BEGIN
  IF table = NIL THEN
    NEW(table);
    StrCopy(word, table^.word);
    table^.count := 1; table^.left := NIL; table^.right := NIL
  ELSIF StrEqual(word, table^.word) THEN
    INC(table^.count)
  ELSIF StrLess(word, table^.word) THEN
    Add(table^.left, word)
  ELSE
    Add(table^.right, word)
  END
END Add;

PROCEDURE ForEach(table: Table; visit: Visitor);
BEGIN
  IF table # NIL THEN
    WITH table^ DO
      ForEach(left, visit); visit(word, count); ForEach(right, visit)
    END
  END
END ForEach;

END Counts.
