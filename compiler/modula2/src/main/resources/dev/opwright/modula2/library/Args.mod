IMPLEMENTATION MODULE Args;

IMPORT Runtime;

PROCEDURE Narg(): CARDINAL;
BEGIN RETURN Runtime.argumentCount END Narg;

PROCEDURE GetArg(VAR text: ARRAY OF CHAR; index: CARDINAL): BOOLEAN;
BEGIN
  text[0] := 0C;
  IF index >= Narg() THEN RETURN FALSE END;
  Runtime.CopyString(Runtime.arguments^[index], text);
  RETURN TRUE
END GetArg;

END Args.
