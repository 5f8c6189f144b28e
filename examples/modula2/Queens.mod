MODULE Queens;
(* Counts the ways to place queens so that none attacks another. *)

FROM InOut IMPORT WriteCard, WriteString, WriteLn;

CONST Size = 8;

TYPE Lines = SET OF [0..2 * Size - 2];

PROCEDURE Solutions(row: CARDINAL; columns, rising, falling: Lines): CARDINAL;
VAR column, up, down, count: CARDINAL;
BEGIN
  IF row = Size THEN RETURN 1 END;
  count := 0;
  FOR column := 0 TO Size - 1 DO
    up := row + column;
    down := row + Size - 1 - column;
    IF NOT ((column IN columns) OR (up IN rising) OR (down IN falling)) THEN
      INC(count, Solutions(row + 1, columns + Lines{column}, rising + Lines{up}, falling + Lines{down}))
    END
  END;
  RETURN count
END Solutions;

BEGIN
  WriteCard(Size, 1);
  WriteString(" queens: ");
  WriteCard(Solutions(0, Lines{}, Lines{}, Lines{}), 1);
  WriteString(" solutions");
  WriteLn
END Queens.
