MODULE Imports;
FROM Nowhere IMPORT thing; (* E5003 *)
IMPORT COROUTINES; (* E5016 *)
BEGIN
  thing
END Imports.
