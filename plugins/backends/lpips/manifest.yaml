# Lets editgauge list these back ends, and check a checkpoint against them, without loading LibTorch. lpips-pipe names
# them by its `net`.
format_version: 1
backends:
  - {interface: lpips_backbone, key: alex, known_tensors: [features.8.weight, net.slice4.8.weight]}
  - {interface: lpips_backbone, key: vgg, known_tensors: [features.28.weight, net.slice5.28.weight]}
  - {interface: lpips_backbone, key: squeeze, known_tensors: [features.12.squeeze.weight, net.slice7.12.squeeze.weight]}
  - {interface: lpips_linear, key: squeeze, known_tensors: [lin6.model.1.weight]}
  - {interface: lpips_linear, key: alex, known_tensors: [lin4.model.1.weight]}
  - {interface: lpips_linear, key: vgg, known_tensors: [lin4.model.1.weight]}
