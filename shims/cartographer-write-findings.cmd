@echo off
rem Written by cartographer-findings; `cartographer-findings sync` undoes any edit.
rem Hands a hook payload to the program. Exits 2 with the program's feedback, and 0 on all else.
setlocal EnableExtensions DisableDelayedExpansion
set "ERRORLEVEL="
set "DENO_LOG="
set "DENO_V8_FLAGS="
set "NODE_CHANNEL_FD="
set "NODE_OPTIONS="

if not exist @PROGRAM@ goto search
@COMMAND@ @ARGUMENTS@ %*
goto finish

:search
rem A bare name would be looked for in the current folder first, which is the user's project.
set "found="
for %%F in (cartographer-findings.exe) do set "found=%%~$PATH:F"
if not defined found goto drain
"%found%" @ARGUMENTS@ %*

:finish
if "%ERRORLEVEL%"=="2" exit /b 2
exit /b 0

:drain
"%SystemRoot%\System32\findstr.exe" "^" >nul 2>nul
exit /b 0
