"""Checks a real model against the library that its makers use, on a real edit. Exits 1 if they differ.

MODEL is a Hub id or a folder of DINO, DINOv2, DINOv3 or CLIP, or else lpips:alex, lpips:vgg or lpips:squeeze.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from typing import Any

import lpips
import timm
import torch
import transformers
from PIL import Image

import suite_oracles as oracles
import suite_scripts as scripts
from parity import ROOT, Verdicts, run_editgauge

TOLERANCE = 1e-4
FILES = {"ref": "ref/catsign.png", "edited": "edited/catsign_to_dog_qwen2509.png"}
BOXES = [[107, 181, 387, 353], [38, 0, 200, 150]]
CAPTION = "A golden retriever holds a sign"
Cases = list[tuple[str, oracles.Entry]]


def caption_cases(pair: oracles.Pair, clip: scripts.Clip) -> Cases:
    edited = clip.image(pair.edited)
    return [
        ("caption-pipe", oracles.case(scripts.cosine(edited, clip.image(pair.ref)), "clip_i")),
        ("caption-pipe", oracles.case(scripts.cosine(edited, clip.text(CAPTION)), "clip_t")),
    ]


def dino_case(pair: oracles.Pair, class_token: Any) -> Cases:
    return [("dino-v3-pipe", oracles.case(scripts.dino_i(class_token, pair.ref, pair.edited), "dino_i"))]


def cases_of(name: str, pair: oracles.Pair) -> Cases:
    if name.startswith("lpips:"):
        return [("lpips-pipe", case) for case in oracles.lpips_cases(pair, lpips.LPIPS(net=name[6:], verbose=False))]
    if name.startswith("timm/"):
        if "clip" in name:
            return caption_cases(pair, scripts.Clip.of_open_clip(name))
        return dino_case(pair, timm.create_model(f"hf-hub:{name}", pretrained=True).eval())
    model = transformers.AutoModel.from_pretrained(name, dtype=torch.float32)
    if model.config.model_type == "clip":
        clip = scripts.Clip.of_transformers(model, transformers.AutoTokenizer.from_pretrained(name))
        return caption_cases(pair, clip) + [("clip-pipe", case) for case in oracles.clip_cases(pair, model)]
    cases = [("dino-v3-pipe", case) for case in oracles.dino_cases(pair, model)]
    if model.config.model_type == "vit":
        distance = scripts.structure_distance(model, pair.ref, pair.edited)
        cases.append(("structure-pipe", oracles.case(distance, "structure_distance")))
    return cases + dino_case(pair, lambda pixels: model(pixels).last_hidden_state[:, 0])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("model")
    arguments, verdicts = parser.parse_args(), Verdicts()
    torch.set_grad_enabled(False)
    name = str(Path(arguments.model).resolve()) if Path(arguments.model).is_dir() else arguments.model
    files = {side: str(ROOT / "configs/demo" / file) for side, file in FILES.items()}
    cases = cases_of(name, oracles.Pair(Image.open(files["ref"]), Image.open(files["edited"]), BOXES))
    cases = [(pipe, case) for pipe, case in cases if not case["metric"].startswith("sam_")]

    options = {"net": name[6:]} if name.startswith("lpips:") else {"model_path": name}
    entries = {str(i): {"pipe_name": pipe, "init_config": options, **case} for i, (pipe, case) in enumerate(cases)}
    expected = [entry.pop("value") for entry in entries.values()]
    with tempfile.TemporaryDirectory() as folder:
        row = files | {"coords": BOXES, "target_caption": CAPTION}
        scores = run_editgauge(arguments.program, entries, [row], Path(folder)).results[0]["scores"]
    for entry, ours, theirs in zip(entries.values(), scores.values(), expected, strict=True):
        text = f"{entry['metric']:28} {entry['scope']:12} {ours:.6f} against {theirs:.6f}"
        verdicts.row(abs(ours - theirs) <= TOLERANCE * max(abs(theirs), 1), text)
    return 0 if all(verdicts.passed) else 1


if __name__ == "__main__":
    sys.exit(main())
