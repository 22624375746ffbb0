"""Checks that real weights give the same evidence from a .pt file in Meta's form as from the Hub's safetensors."""

import argparse
import sys
import tempfile
from pathlib import Path

from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

from meta_checkpoint import save_as_meta
from parity import ROOT, read_lines, run_editgauge, sam_entries

HUB_ID = "facebook/sam2.1-hiera-tiny"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    program = parser.parse_args().program

    demo = ROOT / "configs" / "demo"
    pairs = read_lines(demo / "pairs.jsonl")[:1]
    expected = run_editgauge(program, sam_entries(HUB_ID, ["iou"]), pairs, demo).evidence
    with tempfile.TemporaryDirectory() as folder:
        checkpoint = Path(folder) / "sam2.1_hiera_tiny.pt"
        save_as_meta(load_file(hf_hub_download(HUB_ID, "model.safetensors")), checkpoint)
        entry = sam_entries(str(checkpoint), ["iou"])
        entry["iou"]["init_config"]["model_cfg"] = "configs/sam2.1/sam2.1_hiera_t.yaml"
        same = run_editgauge(program, entry, pairs, demo).evidence == expected
    print(f"The .pt file and the safetensors give {'the same' if same else 'DIFFERENT'} scores and masks")
    return 0 if same else 1


if __name__ == "__main__":
    sys.exit(main())
