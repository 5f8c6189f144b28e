@echo off
rem Runs Opwright with the runtime beside it, or JAVA_HOME, or the java on the PATH: 25 or later.
setlocal
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java.exe"
if exist "%~dp0runtime\bin\java.exe" set "java=%~dp0runtime\bin\java.exe"
"%java%" -XX:+UseSerialGC -Xlog:disable --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED %OPWRIGHT_JAVA_OPTS% -cp "%~dp0lib\opwright.jar" dev.opwright.cli.Main %*
exit /b %ERRORLEVEL%
