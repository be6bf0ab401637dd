#!/bin/sh
# Written by cartographer-findings; `cartographer-findings sync` undoes any edit.
# Hands a hook payload to the program. Exits 2 with the program's feedback, and 0 on all else.

# A shell exits 2 on errors of its own, which a client would take for feedback.
trap 'exit 0' EXIT
exec 3>&1 4>&2 2>/dev/null
# Out of the project, which may be deleted by now, or have programs on a relative PATH.
cd / || exit 0
# Bytes, not characters: in a UTF-8 locale some shells match patterns in quadratic time.
export LC_ALL=C
PATH=${PATH:+$PATH:}/usr/bin:/bin
payload=$(head -c '@MAX_BYTES@')

# Whether the key $1 is followed by anything but an empty list.
filled() {
  case $payload in *"$1"*) ;; *) return 1 ;; esac
  case $payload in
  *"$1":[[][!]]* | *"$1":?[[][!]]* | *"$1":[![][![]*) ;;
  *"$1"[[:space:]][[:space:]:]* | *"$1"[[:space:]]\\[!\"]* | *"$1"\\*) ;;
  *) return 1 ;;
  esac
}

# Fails only where the text proves that there is nothing to report.
may_report() {
  # Past this size the program is quicker than these tests.
  [ "${#payload}" -gt 800000 ] || filled 'findings\"' || filled 'findings"' || case $payload in
  *findings:\\n[[]* | *findings:\\[!n]*) ;; # the text form
  *aved[\ \\][tu]*) ;;                      # a result that the client saved to a file
  *findings\\[\\u]* | *u00[4-7]*) ;;        # a key that escapes hide
  \{*) return 1 ;;
  esac
}

may_report || exit 0

if [ -f '@PROGRAM@' ]; then
  set -- '@COMMAND@' '@ARGUMENTS@' "$@"
else
  set -- cartographer-findings '@ARGUMENTS@' "$@"
fi
# Meant for other programs, these make the runtime print or fail.
unset DENO_LOG DENO_V8_FLAGS NODE_CHANNEL_FD NODE_OPTIONS
message=$({ printf %s "$payload" && cat; } | "$@" 2>&1 >&3)
case $? in
2)
  printf '%s\n' "$message" >&4
  trap - EXIT
  exit 2
  ;;
126 | 127) cat >/dev/null ;; # no program to drain what is past the limit
esac
