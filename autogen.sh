#!/bin/sh
# Writes ./configure in a git checkout. A release tarball already has it.
set -eu
cd "$(dirname "$0")"
for need in autoconf:autoconf automake:automake pkg-config:pkg-config; do
    command -v "${need%:*}" >/dev/null || {
        echo "autogen.sh: ${need%:*} is missing. Install the package ${need#*:}." >&2
        exit 1
    }
done
exec autoreconf --install
