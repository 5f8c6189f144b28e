IMPLEMENTATION MODULE SRealIO;

FROM StdChans IMPORT InChan, OutChan;
IMPORT RealIO;

PROCEDURE ReadReal(VAR x: REAL);
BEGIN RealIO.ReadReal(InChan(), x) END ReadReal;

PROCEDURE WriteFloat(x: REAL; figures, width: CARDINAL);
BEGIN RealIO.WriteFloat(OutChan(), x, figures, width) END WriteFloat;

PROCEDURE WriteEng(x: REAL; figures, width: CARDINAL);
BEGIN RealIO.WriteEng(OutChan(), x, figures, width) END WriteEng;

PROCEDURE WriteFixed(x: REAL; place: INTEGER; width: CARDINAL);
BEGIN RealIO.WriteFixed(OutChan(), x, place, width) END WriteFixed;

PROCEDURE WriteReal(x: REAL; width: CARDINAL);
BEGIN RealIO.WriteReal(OutChan(), x, width) END WriteReal;

END SRealIO.
