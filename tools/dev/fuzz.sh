#!/usr/bin/env bash
# Fuzzes the four readers at once. Corpora, logs and any input that finds a fault stay in BUILD/work.
# usage: fuzz.sh BUILD SECONDS
set -euo pipefail
build=$1
seconds=$2
work=$build/work
mkdir -p "$work"/{config,pairs,safetensors,pt}

cp tests/fuzz/seeds/config/* configs/*.yaml "$work/config"
cp tests/fuzz/seeds/pairs/* "$work/pairs"
cp tests/data/checkpoints/*.safetensors "$work/safetensors"
# With their CRCs set to zero, which means unchecked; otherwise no change to a pickle would get as far as its parser.
for file in tests/data/checkpoints/*.pt; do
  python -c 'import re, sys; sys.stdout.buffer.write(re.sub(rb"(?s)(PK\x01\x02.{12}).{4}", rb"\1" + bytes(4), sys.stdin.buffer.read()))' \
    < "$file" > "$work/pt/${file##*/}"
done

declare -A fuzzers=([config]=config [pairs]=pairs [safetensors]=checkpoint [pt]=checkpoint) processes=()
for reader in "${!fuzzers[@]}"; do
  "$build/bin/fuzz_${fuzzers[$reader]}" -max_total_time="$seconds" -timeout=20 -artifact_prefix="$work/$reader-" \
    "$work/$reader" > "$work/$reader.log" 2>&1 &
  processes[$reader]=$!
done

status=0
for reader in "${!processes[@]}"; do
  if wait "${processes[$reader]}"; then
    echo "$reader: $(tail -n 1 "$work/$reader.log")"
  else
    echo "$reader: FAILED; see $work/$reader.log"
    status=1
  fi
done
exit $status
