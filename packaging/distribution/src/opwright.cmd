@echo off
rem Runs Opwright with the runtime beside it, or JAVA_HOME, or the java on the PATH: 25 or later.
setlocal
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java.exe"
if exist "%~dp0runtime\bin\java.exe" set "java=%~dp0runtime\bin\java.exe"
rem The JVM refuses two collectors, and these variables may name one.
set "collector=-XX:+UseSerialGC"
for %%v in (JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS OPWRIGHT_JAVA_OPTS) do if defined %%v set "collector="
"%java%" %collector% -Xlog:disable --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED %OPWRIGHT_JAVA_OPTS% -cp "%~dp0lib\opwright.jar" dev.opwright.cli.Main %*
exit /b %ERRORLEVEL%
