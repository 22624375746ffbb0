#!/usr/bin/env bash
# Everything that needs a GPU. It goes on after a failure, since such a machine may be had for one try only.
# usage: verify.sh DEVICE BUILD PYTHON JOBS
# With the device `cpu` it rehearses the steps, on tiny.
set -euo pipefail

device=$1
build=$2
python=$3
size=$([ "$device" = cuda ] && echo large || echo tiny)
[ "$device" = cuda ] || echo "There is no GPU here, or DEVICE=cpu was given. This is only a rehearsal." >&2

cmake --build "$build" --parallel "$4" --target editgauge editgauge_tests backend_tests model_timer | tail -n 40

weights=()
config="{metric_configs: {iou: {pipe_name: sam-pipe, init_config: {model_path: facebook/sam2.1-hiera-$size}}}}"
echo "$config" > "$build/weights.yaml"
if ! HF_HUB_OFFLINE=1 "$build/bin/editgauge" fetch "$build/weights.yaml" > /dev/null 2>&1; then
  echo "SAM 2.1 $size is not in the Hub's cache, so seeded weights stand in. \`editgauge fetch\` gets the real ones."
  weights=(--seeded)
fi

failed=()
step() {
  local name=$1
  shift
  echo -e "\n== $name (after $SECONDS s)"
  "$@" || failed+=("$name")
}

export EDITGAUGE_TEST_DEVICE=$device PYTHONPATH=tools:tools/reference PYTHONUNBUFFERED=1 HF_HUB_OFFLINE=1
step "operators and scheduling" "$build/tests/backend_tests"
step "agreement with transformers" "$build/tests/editgauge_tests" --source-file='*/sam2_test.cpp' --test-case-exclude='*truck*'
step "agreement with the CPU" "$python" tools/bench/agreement.py "$build" --device "$device" --size "$size" "${weights[@]}"
step "speed" "$python" tools/bench/bench.py "$build" --device "$device" --sizes "$size" "${weights[@]}"

echo -e "\n${#failed[@]} steps failed in $SECONDS s${failed:+: ${failed[*]}}"
[ "$device" = cuda ] || echo "Nothing ran on a GPU."
[ ${#failed[@]} = 0 ]
