#!/usr/bin/env bash
# Installs mongod into .cache/mongodb, where the specs look for it.
set -euo pipefail
cd "$(dirname "$0")/.."

prefix="$PWD/.cache/mongodb"
if "$prefix/bin/mongod" --version >/dev/null 2>&1; then exit 0; fi

if ! command -v micromamba >/dev/null; then
  echo 'Installing mongod needs micromamba. Install it, or point MONGOD_BIN at a mongod of your own.' >&2
  exit 1
fi
rm -rf "$prefix" # What an interrupted install left.
micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge 'mongodb=8'
"$prefix/bin/mongod" --version >/dev/null
