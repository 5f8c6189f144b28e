IMPLEMENTATION MODULE Stacks;
FROM Storage IMPORT ALLOCATE;
TYPE Stack = POINTER TO RECORD value: INTEGER; below: Stack END;
PROCEDURE Push(VAR s: Stack; value: INTEGER);
VAR top: Stack;
BEGIN NEW(top); top^.value := value; top^.below := s; s := top; INC(made) END Push;
PROCEDURE Top(s: Stack): INTEGER;
BEGIN RETURN s^.value END Top;
BEGIN
  made := 100
END Stacks.
