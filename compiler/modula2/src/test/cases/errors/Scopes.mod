MODULE Scopes;
IMPORT Stacks;
VAR s: Stacks.Stack; outer: INTEGER; action: PROC;
MODULE Walled;
  EXPORT absent; (* E5005 *)
  VAR hidden: INTEGER;
BEGIN
  outer := 1 (* E5005 *)
END Walled;
PROCEDURE Whole(VAR a, b: ARRAY OF CHAR);
BEGIN a := b END Whole; (* E5008 *)
PROCEDURE Never; FORWARD; (* E5014 *)
PROCEDURE Changes(n: INTEGER); FORWARD;
PROCEDURE Changes(n: CHAR); (* E5014 *)
  PROCEDURE Inner; END Inner;
BEGIN
  action := Inner (* E5008 *)
END Changes;
BEGIN
  hidden := absent; (* E5005 *)
  outer := s^.value; (* E5008 *)
  Stacks.Pop(s) (* E5005 *)
END Scopes.
