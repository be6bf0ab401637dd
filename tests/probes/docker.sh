#!/bin/bash
# Stands in for docker where no container can run. It starts the command with the variables and
# mounts that it is given, in a /home that is otherwise empty, as an image's is.
[ "$1" = run ] || exec echo present
mount -t tmpfs tmpfs /home
while [ "$1" != bash ]; do
  case $1 in
  --env) export "${2?}" ;;
  --volume)
    IFS=: read -r from to _ <<<"$2"
    mkdir -p "$to" && mount --bind "$from" "$to"
    ;;
  esac
  shift
done
# The command first makes a user, and then runs the client as that one.
useradd() { :; }
groupadd() { :; }
su() { eval "$4"; }
eval "$3"
