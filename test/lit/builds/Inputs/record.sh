#!/bin/sh
# record.sh COMMAND... appends the command to the file $RECORD, one line each, and runs it.
echo "$*" >>"$RECORD"
exec "$@"
