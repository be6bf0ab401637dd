#!/bin/sh
# @HEADER@
# Hands a hook payload to the program. Exits 2 with the program's feedback, and 0 on all else.

# A shell exits 2 on errors of its own, which a client would take for feedback.
trap 'exit 0' EXIT
exec 3>&1 4>&2 5<&0 2>/dev/null
# Out of the project, which may be deleted by now, or have programs on a relative PATH.
cd / || exit 0
export LC_ALL=C PATH="/usr/bin:/bin:$PATH"
# Meant for other programs, these make grep or the runtime print or fail.
unset GREP_OPTIONS DENO_LOG DENO_V8_FLAGS NODE_CHANNEL_FD NODE_OPTIONS

folder=~/.local/share/cartographer-findings
if [ -z "$CARTOGRAPHER_FINDINGS_TRIAL" ]; then
  [ "$1" != --client ] || true >|"$folder/called-$2"
  set -- '@CONTROLS@' "$@"
fi

answer() {
  found=
  # shellcheck disable=SC2043 # Several places may be filled in. The last that exists counts.
  for program in @PLACES@; do [ ! -f "$program" ] || found=$program; done
  set -- hook write-findings '@TOOLS@' "$@"
  if [ "$found" ]; then set -- '@RUNNER@' "$found" "$@"; else set -- cartographer-findings "$@"; fi
  message=$("$@" 2>&1 >&3)
  case $? in
  0) ;;
  2) printf '%s\n' "$message" >&4 && return 3 ;;
  *) cat >/dev/null ;;
  esac
}

if '@LOGS@'; then
  answer "$@"
else
  export CARTOGRAPHER_FINDINGS_READ=1
  # grep prints a line break and the whole payload, unless its text proves that there is nothing to
  # report. A grep that fails prints why, or leaves the payload unread.
  {
    # shellcheck disable=SC3045 # Where this works, it bounds grep's memory.
    ulimit -d 262144
    exec grep -aEH --label='
' -B 9999 -A 99999999 '@MAY_REPORT@' 2>&1
  } | {
    unread=
    read -r _said || read -r unread <&5 || [ "$unread" ] || exit 0
    { sed -n 's/^[:-]//p' && printf %s "$unread" && exec cat <&5; } | answer "$@"
  }
fi
[ $? = 3 ] && trap - EXIT && exit 2
