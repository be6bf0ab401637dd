#!/bin/sh
echo "$@" >>/tmp/w/docker.log
[ "$1" = images ] && echo abc
exit 0
