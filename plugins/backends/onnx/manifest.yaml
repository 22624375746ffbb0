format_version: 1
backends:
  - interface: network
    key: onnx
    suffixes: [.onnx, .tflite]  # The second only gets advice.
    files: ["*.data", "*_data"]
if_missing: ONNX files need ONNX Runtime; add it with `pip install 'editgauge[onnx]'`, or build with it
