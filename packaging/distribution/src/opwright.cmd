@echo off
rem Runs Opwright from an unpacked archive, as the script `opwright` does elsewhere.
rem docs/command-line.md lists the environment variables.
setlocal
set "root=%~dp0"
set "root=%root:~0,-1%"
set "library=%root%\lib"
set "jar=%library%\opwright.jar"

set "jdk="
call :try_jdk "%root%\runtime"
if defined JAVA_HOME call :try_jdk "%JAVA_HOME%"
for %%v in ("Eclipse Adoptium" Java Microsoft Zulu "Amazon Corretto" BellSoft) do (
  for /d %%j in ("%ProgramFiles%\%%~v\*") do call :try_jdk "%%~j"
)
for /d %%j in ("%USERPROFILE%\.jdks\*") do call :try_jdk "%%~j"
for %%j in (java.exe) do if not "%%~$PATH:j"=="" call :try_java "%%~$PATH:j"
if not defined jdk goto no_jdk

rem Which AOT cache of training.txt serves the job, and which of the .args files.
set "group=other"
set "tuning=short"
set "command=%~1"
for %%c in (asm link --version) do if "%command%"=="%%c" set "group=asm"
for %%c in (run test verify compare random) do if "%command%"=="%%c" set "group=run"
if "%command%"=="compile" set "group=compile"
for %%c in (test verify compare random dis lsp) do if "%command%"=="%%c" set "tuning=long"
for %%c in (asm link) do if "%command%"=="%%c" set "tuning=asm"
if "%command%"=="run" set "tuning=emulation"
set "isa="
:next_argument
if "%~1"=="" goto chosen
if "%~1"=="--isa" set "isa=yes"
if "%command%"=="run" for %%e in (.c .mod .ssa) do if /i "%~x1"=="%%e" set "group=compile"
if "%command%"=="verify" for %%e in (.json .jsonl .gz) do if /i "%~x1"=="%%e" set "tuning=emulation"
shift
goto next_argument
:chosen
if "%command%-%group%-%isa%"=="run-compile-" set "tuning=long"

rem The JVM refuses two collectors.
set "collector=-XX:+UseSerialGC"
set "options=x %JAVA_TOOL_OPTIONS% %JDK_JAVA_OPTIONS% %_JAVA_OPTIONS% %OPWRIGHT_JAVA_OPTS%"
set "options=%options:"=%"
for %%g in (G1 Parallel Z Shenandoah Epsilon) do call :forget_collector %%g

set "directives="
if "%tuning%"=="emulation" set directives="-XX:CompilerDirectivesFile=%library%\emulation.json"

set "caching="
if defined OPWRIGHT_NO_CACHE goto run
set "state=%LOCALAPPDATA%"
if defined XDG_CACHE_HOME set "state=%XDG_CACHE_HOME%"
if not defined state goto run
set "state=%state%\opwright\%root::=%"
rem The name changes with the jar, so no cache of another build is found.
for %%j in ("%jar%") do set "build=%%~zj-%%~tj"
set "build=%build::=%"
set "build=%build:/=%"
set "build=%build: =%"
set "OPWRIGHT_CACHE=%state%\%version%-%group%-%build%.aot"
if not exist "%OPWRIGHT_CACHE%.log" call :make_cache 2>nul
rem A damaged cache crashes the JVM once; the next run then makes a new one.
if exist "%OPWRIGHT_CACHE%" set caching="-XX:AOTCache=%OPWRIGHT_CACHE%" "-XX:OnError=del \"%OPWRIGHT_CACHE%*\""

:run
"%jdk%\bin\java.exe" %collector% "@%library%\common.args" "@%library%\%tuning%.args" %directives% %caching% %OPWRIGHT_JAVA_OPTS% -cp "%jar%" dev.opwright.cli.Main %*
exit /b %ERRORLEVEL%

:no_jdk
>&2 echo opwright: no JDK 25 or later was found; install one, or set JAVA_HOME to it
exit /b 2

:try_java
call :try_jdk "%~dp1.."
exit /b

rem Sets jdk and version if the folder holds a JDK 25 or later, and none was found before.
:try_jdk
if defined jdk exit /b
if not exist "%~1\bin\java.exe" exit /b
if not exist "%~1\release" exit /b
set "version=0"
for /f "usebackq tokens=1,2 delims==" %%k in ("%~1\release") do if "%%k"=="JAVA_VERSION" set "version=%%~l"
for /f "delims=.-+" %%m in ("%version%") do if %%m geq 25 set "jdk=%~f1"
exit /b

:forget_collector
call set "without=%%options:+Use%1GC=%%"
if not "%without%"=="%options%" set "collector="
exit /b

rem The log shows that the cache has been tried, or is being made. Other jobs run without it meanwhile.
:make_cache
setlocal
set "JAVA_TOOL_OPTIONS="
set "JDK_JAVA_OPTIONS="
set "_JAVA_OPTIONS="
if not exist "%state%" mkdir "%state%"
set "scratch=%state%\training-%group%-%RANDOM%"
mkdir "%scratch%"
if not exist "%scratch%" exit /b
del /q "%state%\*-%group%-*.aot*"
type nul >"%OPWRIGHT_CACHE%.log"
pushd "%scratch%"
set training=-XX:+UseSerialGC "@%library%\common.args" "@%library%\short.args" -cp "%jar%" dev.opwright.cli.launch.Training "%scratch%" "%root%"
rem The first run fills the store, so that the second loads no more than a usual job does.
"%jdk%\bin\java.exe" %training% "[for %group%][%group%]" <nul >log 2>&1
"%jdk%\bin\java.exe" -XX:AOTCacheOutput=new.aot %training% "[%group%]" <nul >log 2>&1
if not errorlevel 1 move /y new.aot "%OPWRIGHT_CACHE%" >nul
move /y log "%OPWRIGHT_CACHE%.log" >nul
popd
rmdir /s /q "%scratch%"
exit /b
