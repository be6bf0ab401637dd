#!/bin/sh
# Starts cartographer-findings where it could not be compiled: its bundle, on a copy of Deno.
library='@LIBRARY@'
# This Deno keeps no cache and looks for no update. `sync` makes the hook call this launcher.
export DENO_DIR=/dev/null DENO_NO_UPDATE_CHECK=1 CARTOGRAPHER_FINDINGS_LAUNCHER='@LAUNCHER@'
exec "$library/deno" run '@FLAGS@' "$library/main.js" "$@"
