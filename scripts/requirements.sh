# shellcheck shell=sh
# What scripts/start and scripts/test need, and how each is installed when it is missing.

say() { printf '%s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null 2>&1; }

has_redis() { has redis-server || has valkey-server; }
has_apertium() { has apertium && apertium -l 2>/dev/null | grep -q 'eng-spa$'; }
has_pyyaml() { python3 -c 'import yaml' 2>/dev/null || /usr/bin/python3 -c 'import yaml' 2>/dev/null; }
has_curl() { has curl; }
has_openssl() { has openssl; }
has_msgfmt() { has msgfmt; }
has_xmllint() { has xmllint; }
has_rubyi18n() { ruby -ri18n -e '' 2>/dev/null; }
has_cmark() { has cmark-gfm; }
has_chromium() { has chromium-headless-shell || has chromium || has chromium-browser || has google-chrome; }

package_manager() {
  for manager in apt-get dnf pacman zypper brew; do
    if has "$manager"; then
      echo "$manager"
      return
    fi
  done
}

# The packages that give requirement $2 under manager $1. Only Debian and Ubuntu package Apertium's language pairs.
packages_for() {
  case "$1:$2" in
    apt-get:redis) echo redis-server ;;
    dnf:redis | pacman:redis) echo valkey ;;
    apt-get:apertium) echo apertium apertium-eng-spa ;;
    apt-get:pyyaml) echo python3-yaml ;;
    dnf:pyyaml) echo python3-pyyaml ;;
    pacman:pyyaml) echo python-yaml ;;
    apt-get:rubyi18n | pacman:rubyi18n) echo ruby-i18n ;;
    dnf:rubyi18n) echo rubygem-i18n ;;
    *:apertium | *:rubyi18n | :*) ;;
    *:cmark) echo cmark-gfm ;;
    *:msgfmt) echo gettext ;;
    apt-get:xmllint) echo libxml2-utils ;;
    zypper:xmllint) echo libxml2-tools ;;
    *:xmllint) echo libxml2 ;;
    *) echo "$2" ;;
  esac
}

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  elif has sudo; then
    sudo "$@"
  else
    say "This needs root, and there is no sudo. As root, run: $*"
    return 1
  fi
}

install_packages() {
  manager=$1
  shift
  case "$manager" in
    apt-get)
      # One unreachable source fails the update, though the others may have all that is needed.
      as_root apt-get update -qq || true
      as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=300 "$@"
      ;;
    dnf) as_root dnf install -y "$@" ;;
    pacman) as_root pacman -S --needed --noconfirm "$@" ;;
    zypper) as_root zypper --non-interactive install "$@" ;;
    brew) brew install "$@" ;;
  esac
}

# Installs those of the named programs that are missing. Fails if one is still missing afterwards.
require_programs() {
  manager=$(package_manager)
  packages=
  for program in "$@"; do
    "has_$program" || packages="$packages $(packages_for "$manager" "$program")"
  done
  case "$packages" in *[!\ ]*)
    say "Installing with $manager:$packages"
    # shellcheck disable=SC2086 # one word for each package
    install_packages "$manager" $packages >&2 || true
    ;;
  esac

  missing=0
  for program in "$@"; do
    "has_$program" && continue
    missing=1
    case "$program" in
      redis) say 'Redis is missing. Put redis-server or valkey-server on the PATH.' ;;
      apertium) say 'Apertium with the eng-spa pair is missing. See https://wiki.apertium.org/wiki/Installation' ;;
      rubyi18n) say "Ruby's i18n is missing. Install Ruby, and run: gem install i18n" ;;
      *) say "$program is missing. Put it on the PATH." ;;
    esac
  done
  return "$missing"
}

# Debian packages Chromium's headless shell, which is quicker in tests. Without it, any other Chromium will do.
prefer_headless_shell() {
  has chromium-headless-shell && return
  grep -qs '^ID=debian' /etc/os-release || return 0
  say 'Installing with apt-get: chromium-headless-shell'
  install_packages apt-get chromium-headless-shell >&2 || true
}

require_node() {
  has node && node -e 'const [a, b] = process.versions.node.split("."); process.exit(a * 100 + +b >= 2019 ? 0 : 1)' && return
  say 'Transplice needs Node.js 20.19 or later: https://nodejs.org'
  return 1
}

# Run in the checkout. The stamp is the checksum of the lock file that was last installed.
require_npm_packages() {
  stamp=node_modules/.installed-lock
  lock=$(cksum <package-lock.json)
  [ -x node_modules/.bin/tsc ] && [ "$(cat "$stamp" 2>/dev/null)" = "$lock" ] && return
  say 'Installing npm packages into node_modules'
  npm install --no-save --include=dev --ignore-scripts --no-audit --no-fund >&2
  echo "$lock" >"$stamp"
}
