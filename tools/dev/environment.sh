#!/usr/bin/env bash
# Installs a conda environment file into a folder, with micromamba, mamba or conda.
# usage: environment.sh ENVIRONMENT.yml FOLDER
set -euo pipefail

file=$1
prefix=$2
home=$(dirname "$prefix")
micromamba_release=2.9.0-0

get_micromamba() {
  local platform
  case "$(uname -s)-$(uname -m)" in
    Linux-x86_64) platform=linux-64 ;;
    *) echo "environment.sh: editgauge's environment is for Linux on x86-64; see docs/guide/installing.md for plain CMake" >&2; exit 1 ;;
  esac
  local address=https://github.com/mamba-org/micromamba-releases/releases/download/$micromamba_release/micromamba-$platform
  echo "Getting micromamba from $address" >&2
  if ! curl --fail --silent --show-error --location --retry 3 --output "$home/micromamba.part" "$address"; then
    echo "environment.sh: could not download micromamba. Put micromamba, mamba or conda on the PATH and run make again." >&2
    exit 1
  fi
  chmod +x "$home/micromamba.part"
  mv "$home/micromamba.part" "$home/micromamba"
}

# Without --quiet, which also hides why micromamba fails.
install() {
  if command -v micromamba > /dev/null; then
    MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$home/mamba} micromamba create --yes --prefix "$prefix" --file "$file"
  elif command -v mamba > /dev/null; then
    mamba env create --yes --prefix "$prefix" --file "$file"
  else
    conda env create --prefix "$prefix" --file "$file"
  fi
}

mkdir -p "$home"
# Two checkouts may ask for the same environment at once.
exec 9> "$prefix.lock"
flock 9
[ -e "$prefix/.complete" ] && exit 0

# Without the mark, whatever is there is an interrupted installation.
rm -rf "$prefix"
echo "Installing $file into $prefix (once; a few minutes)" >&2
PATH=$PATH:$home
if ! command -v micromamba mamba conda > /dev/null; then get_micromamba; fi
if ! install > "$prefix.log" 2>&1; then
  tail -n 60 "$prefix.log" >&2
  echo "environment.sh: could not install $file. The installer's whole output is in $prefix.log" >&2
  exit 1
fi
touch "$prefix/.complete"
