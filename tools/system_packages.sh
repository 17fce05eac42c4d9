#!/bin/sh
# Installs what pip can't: `python` (3.11 or later, with venv) or `pdf` (Pango and the Noto fonts).
# It says so first, and exits with 1 if something is still missing.
set -u

suitable_python() {
  for name in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11}; do
    if "$name" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$name"
      return 0
    fi
  done
  return 1
}

has_pdf_packages() {
  if [ "$(uname)" = Darwin ]; then
    # macOS has fonts for every script.
    [ -e "$(brew --prefix 2>/dev/null)/lib/libpangoft2-1.0.dylib" ]
  else
    libraries=$(PATH="$PATH:/sbin:/usr/sbin" ldconfig -p 2>/dev/null)
    fonts=$(fc-list : family 2>/dev/null)
    for library in libpangoft2-1.0 libharfbuzz-subset; do
      echo "$libraries" | grep -q "$library" || return 1
    done
    for font in "Noto Sans Arabic" "Noto Sans CJK" "Noto Color Emoji"; do
      echo "$fonts" | grep -q "$font" || return 1
    done
  fi
}

# install_packages WHAT APT_PACKAGES BREW_PACKAGES
install_packages() {
  if command -v apt-get >/dev/null; then
    [ "$(id -u)" = 0 ] && sudo= || sudo=sudo
    echo "UpStation needs $1. Installing with: ${sudo:+sudo }apt-get install $2"
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $2
  elif command -v brew >/dev/null; then
    echo "UpStation needs $1. Installing with: brew install $3"
    brew install $3
  else
    echo "UpStation needs $1, and there is no apt-get or brew here to install it with."
  fi
} >&2

case "$1" in
python)
  # Prints its name.
  suitable_python && exit 0
  # Ubuntu 22.04's own Python is 3.10.
  python3 -c 'import sys; sys.exit(sys.version_info >= (3, 11))' 2>/dev/null && version=3.11 || version=3
  [ -n "${PYTHON:-}" ] || install_packages "Python 3.11 or later" "python$version-venv" python
  suitable_python && exit 0
  echo "No Python 3.11 or later with venv was found. Name one with: make PYTHON=python3.12" >&2
  exit 1
  ;;
pdf)
  has_pdf_packages && exit 0
  install_packages "Pango and the Noto fonts for its PDFs" \
    "libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fontconfig fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji" pango
  has_pdf_packages
  ;;
esac
