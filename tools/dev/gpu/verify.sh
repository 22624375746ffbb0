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

exec > >(tee "$build/gpu-verify.log") 2>&1
cmake --build "$build" --parallel "$4" --target editgauge editgauge_tests backend_tests model_timer | tail -n 40

weights=()
config="{metric_configs: {iou: {pipe_name: sam-pipe, init_config: {model_path: facebook/sam2.1-hiera-$size}}}}"
echo "$config" > "$build/weights.yaml"
if ! HF_HUB_OFFLINE=1 "$build/bin/editgauge" fetch "$build/weights.yaml" > /dev/null 2>&1; then
  echo "SAM 2.1 $size is not in the Hub's cache, so seeded weights stand in. \`editgauge fetch\` gets the real ones."
  weights=(--seeded)
fi

failed=()
# usage: step NAME SECONDS COMMAND...
step() {
  echo -e "\n== $1 (after $SECONDS s)"
  local limit=$2
  [ "$device" = cuda ] || limit=0
  timeout "$limit" "${@:3}" || failed+=("$1")
}

export EDITGAUGE_GPU_FAST_PATHS=1
export EDITGAUGE_TEST_DEVICE=$device PYTHONPATH=tools/dev:tools/dev/reference PYTHONUNBUFFERED=1 HF_HUB_OFFLINE=1
# With this, the plain path does not wait for cuDNN to plan each shape. The benchmark's PyTorch keeps its own choice.
quickly=(env TORCH_CUDNN_SDPA_DEPRIORITIZED=1)
step "operators and scheduling" 60 "${quickly[@]}" "$build/tests/backend_tests" --test-case-exclude='a worker*'
# It forks, which a process cannot do once it has used CUDA.
step "a lost GPU" 60 "$build/tests/backend_tests" --test-case='a worker*'
step "agreement with transformers" 60 "${quickly[@]}" "$build/tests/editgauge_tests" \
  --source-file='*/backends/s*_test.cpp' --source-file-exclude='*checkpoint*' --test-case-exclude='*truck*,the real*'
step "speed" 200 "$python" tools/dev/bench/bench.py "$build" --device "$device" --parts model pairs --sizes "$size" "${weights[@]}"
step "agreement with the CPU" 180 "${quickly[@]}" "$python" tools/dev/bench/agreement.py "$build" --device "$device" --size "$size" "${weights[@]}"

echo -e "\n${#failed[@]} steps failed in $SECONDS s${failed:+: ${failed[*]}}"
[ "$device" = cuda ] || echo "Nothing ran on a GPU."
[ ${#failed[@]} = 0 ]
