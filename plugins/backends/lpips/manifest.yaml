# Lets editgauge list these back ends without loading LibTorch. lpips-pipe names them by its `net`.
format_version: 1
backends:
  - {interface: lpips_backbone, key: alex}
  - {interface: lpips_backbone, key: vgg}
  - {interface: lpips_backbone, key: squeeze}
  - {interface: lpips_linear, key: alex}
  - {interface: lpips_linear, key: vgg}
  - {interface: lpips_linear, key: squeeze}
