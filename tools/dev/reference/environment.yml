# The Python stack that makes reference values, and serves a small judge. editgauge itself needs none of it.
name: editgauge-reference
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11.*
  - pytorch=2.10.*=cpu_mkl*
  - torchvision
  - transformers
  - safetensors
  - sentencepiece
  - huggingface_hub
  - pillow=12.*
  - pycocotools
  - scipy
  - jsonschema
  - pyyaml
  - matplotlib-base
  - scikit-image
  - pot
  - torchmetrics
  - py-opencv=4.13.*=headless*
  # For `transformers serve`
  - accelerate
  - fastapi
  - openai
  - python-multipart
  - rich
  - uvicorn
  - pip
  - pip:
      - pillow==12.*  # Or pip would replace it with 13, which resizes in another order.
      - lpips==0.1.4
      - datasets
      - diffusers
      - insightface
      - onnx
      - onnxruntime
      - open_clip_torch
      - pillow-avif-plugin
      - pillow-heif
      - timm
