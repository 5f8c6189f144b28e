IMPLEMENTATION MODULE M2EXCEPTION;

IMPORT Runtime;

PROCEDURE IsM2Exception(): BOOLEAN;
BEGIN RETURN Runtime.handling AND (Runtime.fault # Runtime.thrown) END IsM2Exception;

PROCEDURE M2Exception(): M2Exceptions;
BEGIN
  CASE Runtime.fault OF
    Runtime.zeroDivisor: RETURN wholeDivException
  | Runtime.thrown: RETURN exException
  ELSE RETURN VAL(M2Exceptions, Runtime.fault)
  END
END M2Exception;

END M2EXCEPTION.
