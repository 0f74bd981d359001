#!/bin/sh
# exits.sh STATUS COMMAND... succeeds if the command exits with exactly that status.
expected=$1
shift
"$@"
status=$?
[ "$status" -eq "$expected" ] && exit 0
echo "expected exit status $expected, but got $status from: $*" >&2
exit 1
