#!/bin/sh
# @HEADER@
# Hands a hook payload to the program. Exits 2 with the program's note, and 0 on all else.
#
# A shell exits 2 on errors of its own, which a client would take for a note. The next two lines
# guard against that, and end in comments so that they also work in a copy with CRLF line ends.
trap 'cat >/dev/null; exit 0' EXIT # Unread input would be a broken pipe for the client.
exec 3>&1 4>&2 2>/dev/null         # 3 and 4 are the client's stdout and stderr.

# Inherit no shell options, no project folder, and no variable that upsets grep or the runtime.
set +aefu
cd / || exit
export LC_ALL=C DENO_NO_UPDATE_CHECK=1 PATH="/usr/bin:/bin:$PATH"
unset GREP_OPTIONS DENO_LOG DENO_V8_FLAGS NODE_CHANNEL_FD NODE_OPTIONS payload

# Record the call and add the user's settings, unless `status` is only trying the hook.
folder=~/.local/share/cartographer-findings
if [ -z "$CARTOGRAPHER_FINDINGS_TRIAL" ]; then
  [ "$1" != --client ] || true >|"$folder/called-$2"
  set -- '@CONTROLS@' "$@"
fi

# Most writes are clean, and grep can prove that sooner than the program can start. It prints the
# whole payload or nothing, and exits 1 for nothing. With the log on, the program sees every write.
if ! '@LOGS@'; then
  # shellcheck disable=SC3045 # Where ulimit has -d, it bounds grep's memory.
  payload=$(ulimit -d 262144; exec grep -E -B 1 -A 99999999 '@MAY_REPORT@')
  [ $? = 1 ] && trap - EXIT && exit 0
fi

# The program is at the last of these places that exists, or else on PATH.
found=
# shellcheck disable=SC2043 # Several places may be filled in.
for place in @PLACES@; do
  [ -f "$place" ] && found=$place
done
set -- hook write-findings '@TOOLS@' "$@"
if [ "$found" ]; then set -- '@RUNNER@' "$found" "$@"; else set -- cartographer-findings "$@"; fi

# It gets what grep printed and what grep did not read. Its stderr counts only after exit 2.
note=$({ printf %s "$payload"; cat; } | "$@" 2>&1 >&3)
[ $? = 2 ] && printf '%s\n' "$note" >&4 && trap - EXIT && exit 2
