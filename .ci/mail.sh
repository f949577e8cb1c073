#!/usr/bin/env bash
# Installs Debian's Postfix and Dovecot. The specs start private instances of them, which takes root.
set -euo pipefail

if [ -x /usr/sbin/postfix ] && [ -x /usr/lib/dovecot/imap ]; then exit 0; fi

if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
  echo 'Installing Postfix and Dovecot needs root and apt-get.' >&2
  exit 1
fi

# Keeps the packages from starting the system's own instances.
policy=/usr/sbin/policy-rc.d
if [ ! -e "$policy" ]; then
  printf '#!/bin/sh\nexit 101\n' >"$policy"
  chmod +x "$policy"
  trap 'rm -f "$policy"' EXIT
fi

export DEBIAN_FRONTEND=noninteractive
echo 'postfix postfix/main_mailer_type select No configuration' | debconf-set-selections
apt-get update -qq
apt-get install -y -qq --no-install-recommends postfix dovecot-imapd >/dev/null
