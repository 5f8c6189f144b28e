IMPLEMENTATION MODULE M2RTS;

IMPORT Runtime;

PROCEDURE ExitOnHalt(status: INTEGER);
BEGIN Runtime.haltStatus := status END ExitOnHalt;

PROCEDURE Terminate;
BEGIN Runtime.Terminate(0) END Terminate;

END M2RTS.
