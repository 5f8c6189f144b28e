<* +MAIN *>
MODULE Pragmas;
TYPE Packed = RECORD <* bytealignment (0) *> a: CHAR; b: CARDINAL END; (* E5016 *)
VAR spare: CARDINAL <* unused *>;
BEGIN
<* IF DEBUG THEN *> (* E5016 *)
  spare := 1
<* END *> (* E5016 *)
END Pragmas.
