format_version: 1
backends:
  - interface: network
    key: onnx
    suffixes: [.onnx, .tflite]  # The second only gets advice.
    files: ["*.data", "*_data"]
