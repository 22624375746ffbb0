"""Compares SAM 1's real weights with transformers on the demo, from the Hub's file and from one in Meta's form."""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy
from huggingface_hub import hf_hub_download
from pycocotools import mask as coco
from safetensors.torch import load_file
from transformers import SamModel

from meta_checkpoint import save_sam1_as_meta
from parity import ROOT, Verdicts, mask_iou, read_lines, run_editgauge, sam_entries
from predictor import Sam1Predictor

DEMO = ROOT / "configs" / "demo"
LEAST_MASK_IOU = 0.995


def compare(program: Path, hub_id: str, pair_count: int, verdicts: Verdicts) -> None:
    pairs = [pair for pair in read_lines(DEMO / "pairs.jsonl") if pair.get("coords")][:pair_count]
    run = run_editgauge(program, sam_entries(hub_id, ["iou"]), pairs, DEMO)
    model = SamModel.from_pretrained(hub_id).eval()
    ious, errors = [], []
    for pair, evidence in zip(pairs, run.evidence, strict=True):
        for side in ("ref", "edited"):
            predictor = Sam1Predictor(model, DEMO / pair[side])
            for box, found in zip(pair["coords"], evidence["boxes"], strict=True):
                scores, logits = predictor.predict(box)
                mask = coco.encode(numpy.asfortranarray(predictor.mask(logits[scores.argmax()]), numpy.uint8))
                ious.append(mask_iou(found[side]["mask"], {**mask, "counts": mask["counts"].decode()}))
                errors.append(abs(scores.numpy() - found[side]["scores"]).max())
    text = f"{hub_id}: {len(ious)} masks, the least IoU {min(ious):.5f}, scores off by {max(errors):.1e}"
    verdicts.row(min(ious) >= LEAST_MASK_IOU, f"{text}, peak memory {run.peak_gib:.2f} GiB")

    with tempfile.TemporaryDirectory() as folder:
        checkpoint = Path(folder) / "sam.pth"
        save_sam1_as_meta(load_file(hf_hub_download(hub_id, "model.safetensors")), checkpoint)
        evidence_by_meta = run_editgauge(program, sam_entries(str(checkpoint), ["iou"]), pairs[:1], DEMO).evidence
    verdicts.row(evidence_by_meta == run.evidence[:1], "the same scores and masks from a .pth file")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--sizes", nargs="+", default=["base"], choices=["base", "large", "huge"])
    parser.add_argument("--pairs", type=int, default=5, help="only so many")
    arguments = parser.parse_args()

    verdicts = Verdicts()
    for size in arguments.sizes:
        compare(arguments.program, f"facebook/sam-vit-{size}", arguments.pairs, verdicts)
    return verdicts.exit_status()


if __name__ == "__main__":
    sys.exit(main())
