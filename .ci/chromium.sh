#!/usr/bin/env bash
# Chromium for the browser specs.
set -euo pipefail
command -v chromium-headless-shell >/dev/null && exit 0
export DEBIAN_FRONTEND=noninteractive
apt-get update -qq
apt-get install -y -qq --no-install-recommends chromium-headless-shell fonts-dejavu-core >/dev/null
