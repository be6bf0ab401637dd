@echo off
rem Starts cartographer-findings where it could not be compiled: its bundle, on a copy of Deno.
setlocal EnableExtensions DisableDelayedExpansion
set "DENO_NO_UPDATE_CHECK=1"
set "library=%~dp0..\lib\cartographer-findings"
"%library%\deno.exe" run @FLAGS@ "%library%\main.js" %*
