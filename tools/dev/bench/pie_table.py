"""PIE-Bench's whole table, against a script on its libraries. The models have their real sizes, and random weights."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import lpips
import torch
import transformers
from PIL import Image

import suite_scripts as scripts
from seeding import seed
from setting import PHOTO, ROOT, Setting, print_table

TOLERANCE = 1e-3  # of a value
LARGE = {"hidden_size": 1024, "intermediate_size": 4096, "num_hidden_layers": 24, "num_attention_heads": 16}
TEXT = {"hidden_size": 768, "intermediate_size": 3072, "num_attention_heads": 12}


def write_items(count: int, folder: Path) -> dict[str, dict[str, object]]:
    items: dict[str, dict[str, object]] = {}
    for i in range(count):
        prompts = {"original_prompt": f"a [dog] and {i} cats", "editing_prompt": f"a [red] dog and {i} cats"}
        items[str(i)] = {"image_path": f"{i}.png", "editing_type_id": "0", "mask": [51200, 102400], **prompts}
        for name, turn in (("annotation_images", i), ("edits", i + 0.5)):
            (folder / name).mkdir(exist_ok=True)
            Image.open(PHOTO).rotate(turn).save(folder / name / f"{i}.png")
    (folder / "mapping_file.json").write_text(json.dumps(items))
    return items


def time_pie_bench(program: Path, setting: Setting, count: int, folder: Path) -> None:
    """editgauge's time is its whole process. The script's starts with its models loaded."""
    torch.set_num_threads(setting.threads)
    words = ROOT / "tests/data/tables/clip"
    tokenizer = transformers.CLIPTokenizer.from_pretrained(words)
    text = TEXT | {"bos_token_id": tokenizer.bos_token_id, "eos_token_id": tokenizer.eos_token_id}
    config = transformers.CLIPConfig(text_config=text, vision_config=LARGE | {"patch_size": 14}, projection_dim=768)
    clip, dino = (
        transformers.CLIPModel(config).eval(),
        transformers.ViTModel(transformers.ViTConfig(patch_size=8)).eval(),
    )
    squeeze = seed(lpips.LPIPS(net="squeeze", pretrained=False, pnet_rand=True, verbose=False))
    clip.save_pretrained(folder / "clip")
    dino.save_pretrained(folder / "dino")
    torch.save(squeeze.state_dict(), folder / "lpips.pth")
    for name in ("vocab.json", "merges.txt"):
        shutil.copy(words / name, folder / "clip")
    items = write_items(count, folder)

    command = [
        str(program.resolve()),
        "run",
        "pie-bench",
        "--pairs=.",
        "--edited=edits",
        "--out=table",
        "--no-cache",
        "--quiet",
    ]
    command += [f"--threads={setting.threads}", "--set=clip.model_path=./clip", "--set=clip.device=cpu"]
    for entry, path in (("structure_distance", "./dino"), ("lpips_unedit_part", "./lpips.pth")):
        command += [f"--set=metric_configs.{entry}.init_config.{one}" for one in (f"model_path={path}", "device=cpu")]
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    ours, start = time.perf_counter() - start, time.perf_counter()

    models = dino, scripts.Clip.of_transformers(clip, tokenizer), squeeze
    expected = []
    with torch.inference_mode():
        for key, item in items.items():
            ref, edited = (Image.open(folder / name / f"{key}.png") for name in ("annotation_images", "edits"))
            expected.append(scripts.pie_bench(item, ref, edited, *models))
    theirs = time.perf_counter() - start
    rows = [
        [name, f"{seconds / count:.2f}", f"{seconds / ours:.2f}"]
        for name, seconds in (("editgauge", ours), ("the script", theirs))
    ]
    print_table(f"PIE-Bench's eight columns for {count} pairs, on the CPU", ["", "s a pair", "editgauge's lead"], rows)
    for line, scores in zip((folder / "table/results.jsonl").read_text().splitlines(), expected, strict=True):
        for name, value in json.loads(line)["scores"].items():
            if not abs(value - scores[name]) <= TOLERANCE * abs(value) + 1e-4:
                sys.exit(f"{name}: editgauge has {value}, and the script {scores[name]}")
