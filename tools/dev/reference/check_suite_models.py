"""Checks DINOv3, CLIP and LPIPS at their real sizes against the oracles, on a real edit.

The backbones' weights are seeded, and saved as the real files are. LPIPS's linear layers are the real ones, which its
package brings.
"""

import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import lpips
import torch
import transformers
from PIL import Image

import suite_oracles as oracles
from make_suite_values import torchvision_state
from parity import ROOT, Verdicts, run_editgauge
from seeding import seed

TOLERANCE = 1e-4  # of the value
BOXES = [[107, 181, 387, 353], [38, 0, 200, 150]]
BACKBONES = {"alex": "alexnet-owt-7be5be79.pth", "vgg": "vgg16-397923af.pth", "squeeze": "squeezenet1_1-b8a52dc0.pth"}


def main() -> int:
    torch.set_grad_enabled(False)
    program, verdicts = Path(sys.argv[1]), Verdicts()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Not square, so that CLIP's two conventions differ.
        for side, file in (("ref", "ref/catsign.png"), ("edited", "edited/catsign_to_dog_qwen2509.png")):
            Image.open(ROOT / "configs" / "demo" / file).crop((0, 100, 512, 471)).save(folder / f"{side}.png")
        pair = oracles.Pair(Image.open(folder / "ref.png"), Image.open(folder / "edited.png"), BOXES)
        os.environ["TORCH_HOME"], os.environ["VIRTUAL_ENV"] = name, sys.prefix
        os.environ["EDITGAUGE_PLUGIN_PATH"] = str(program.resolve().parents[1] / "lib" / "editgauge" / "testing")

        def check(title: str, pipe: str, options: dict[str, Any], cases: list[oracles.Entry]) -> None:
            entries = {f"case{i}": {"pipe_name": pipe, "init_config": options, **case} for i, case in enumerate(cases)}
            expected = [entry.pop("value") for entry in entries.values()]
            run = run_editgauge(program, entries, [{"ref": "ref.png", "edited": "edited.png", "coords": BOXES}], folder)
            worst = max(abs(a / b - 1) for a, b in zip(run.results[0]["scores"].values(), expected, strict=True))
            verdicts.row(
                worst <= TOLERANCE, f"{title:22} {len(cases):2} values, the worst off by {worst:.1e} of itself"
            )

        check("SSIM", "ssim-pipe", {}, oracles.ssim_cases(pair))
        check("PIE-Bench's PSNR, MSE", "pixel-pipe", {}, oracles.pixel_cases(pair))
        base = {"hidden_size": 768, "intermediate_size": 3072, "num_attention_heads": 12, "num_register_tokens": 4}
        for title, pipe, config, cases_for in (
            ("DINOv3 ViT-B/16", "dino-v3-pipe", transformers.DINOv3ViTConfig(**base), oracles.dino_cases),
            ("CLIP ViT-B/32", "clip-pipe", transformers.CLIPConfig(), oracles.clip_cases),
        ):
            model = transformers.AutoModel.from_config(config)
            seed(model)
            model.save_pretrained(folder / pipe)
            check(
                title,
                pipe,
                {"model_path": str(folder / pipe), "device": "cpu", "sam": {"backend": "fake"}},
                cases_for(pair, model),
            )

        (folder / "hub" / "checkpoints").mkdir(parents=True)
        for net, file in BACKBONES.items():
            model = lpips.LPIPS(net=net, pnet_rand=True, verbose=False)
            seed(model.net)
            torch.save(
                torchvision_state(model),
                folder / "hub" / "checkpoints" / file,
                _use_new_zipfile_serialization=net != "vgg",
            )
            check(f"LPIPS {net}", "lpips-pipe", {"net": net, "device": "cpu"}, oracles.lpips_cases(pair, model))
    return 0 if all(verdicts.passed) else 1


if __name__ == "__main__":
    sys.exit(main())
