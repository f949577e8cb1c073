#!/usr/bin/env bash
# Installs what the deal-chat specs need: an Apache Kafka broker and promtool into .cache/, and kcat by apt.
set -euo pipefail
cd "$(dirname "$0")/.."

version=4.4.0
cache="$PWD/.cache"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }
apt_install() { as_root env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -qq --no-install-recommends "$@" >/dev/null; }
refresh() { [ -e "$work/refreshed" ] || { as_root apt-get update -qq && touch "$work/refreshed"; }; }

command -v kcat >/dev/null || { refresh; apt_install kcat; }
command -v mvn >/dev/null || [ -e "$cache/kafka/kafka_2.13-$version.jar" ] || { refresh; apt_install maven default-jre-headless; }

# Unpacked rather than installed, since the package would also start a Prometheus server.
if ! command -v promtool >/dev/null && [ ! -x "$cache/prometheus/promtool" ]; then
  refresh
  package=$(apt-cache show promtool 2>/dev/null | grep -q '^Filename' && echo promtool || echo prometheus)
  (cd "$work" && apt-get download -qq "$package" && dpkg -x "$package"_*.deb unpacked)
  install -D "$work/unpacked/usr/bin/promtool" "$cache/prometheus/promtool"
fi

if [ ! -e "$cache/kafka/kafka_2.13-$version.jar" ]; then
  cat >"$work/pom.xml" <<POM
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>vestnik</groupId><artifactId>broker</artifactId><version>1</version>
  <dependencies>
    <dependency><groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><version>$version</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>1.7.36</version></dependency>
  </dependencies>
</project>
POM
  mvn --batch-mode --quiet --file "$work/pom.xml" dependency:copy-dependencies -DincludeScope=runtime -DoutputDirectory="$work/kafka"
  mkdir -p "$cache"
  rm -rf "$cache/kafka" # Another version's jars.
  mv "$work/kafka" "$cache/kafka"
fi
