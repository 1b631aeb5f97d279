#!/bin/sh
# Runs a command with loopback as its only network, its own process table and its own temporary folder.
# Hermes calls out by default and, in Desktop mode, kills processes that it takes for stray servers.
set -eu

if [ $# -eq 0 ]; then
  echo "usage: $0 command [argument...]" >&2
  exit 2
fi
for tool in unshare setpriv ip; do
  if ! PATH="$PATH:/usr/sbin:/sbin" command -v "$tool" >/dev/null; then
    echo "$0: $tool was not found. This needs Linux with util-linux and iproute2." >&2
    exit 127
  fi
done

as_root=
[ "$(id -u)" -eq 0 ] || as_root=--map-root-user
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The inner shell stays as process 1 to reap orphans; when it ends, the kernel kills everything else inside.
# unshare blocks signals while it waits, so it runs in the background and this shell passes them on as a kill.
exec 3<&0
TMPDIR=$scratch setpriv --pdeathsig KILL unshare $as_root --net --pid --fork --mount-proc --kill-child sh -c '
  PATH="$PATH:/usr/sbin:/sbin" ip link set lo up || exit
  MUSTER_ISOLATED=$(readlink /proc/self/ns/pid) "$@"
  exit $?
' isolate "$@" <&3 3<&- &
child=$!
trap 'kill -KILL $child; wait $child 2>/dev/null || exit 143' HUP INT TERM
wait $child
