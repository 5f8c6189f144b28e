MODULE Records;
FROM InOut IMPORT WriteInt, WriteString, WriteLn;
FROM Storage IMPORT ALLOCATE, DEALLOCATE;
TYPE
  Kind = (circle, box);
  List = POINTER TO Shape;
  Shape = RECORD
    name: ARRAY [0..7] OF CHAR;
    next: List;
    CASE kind: Kind OF circle: radius: REAL | box: width, height: [0..99] END
  END;
VAR head, p: List; copy: Shape;
BEGIN
  NEW(head); NEW(p);
  WITH p^ DO
    name := "wheel"; kind := circle; radius := 2.5; next := NIL;
    p := head;
    radius := radius * 2.0;
    head^.name := "crate"; head^.kind := box; head^.width := 3; head^.height := 4
  END;
  copy := head^; DISPOSE(head);
  WriteString(copy.name); WriteInt(copy.width * copy.height, 3); WriteInt(TRUNC(FLOAT(copy.width) * 2.5), 3);
  WriteLn
END Records.
