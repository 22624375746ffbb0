"""Writes tests/data/tables: small suites as the `datasets` library saves them, edits, and their scripts' values."""

import io
import json
import shutil
from pathlib import Path
from typing import Any

import datasets
import timm
import torch
import transformers
from PIL import Image, ImageOps

import suite_scripts as scripts
from make_suite_values import narrowed_lpips
from seeding import seed

ROOT = Path(__file__).parents[3]
FOLDER = ROOT / "tests/data/tables"
PHOTOS = [Image.open(ROOT / "configs/demo/ref" / name).convert("RGB") for name in ("dog.jpg", "catsign.png")]
SMALL = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 40}
Row = dict[str, Any]


def as_file(image: Image.Image, kind: str = "JPEG") -> bytes:
    image.save(stream := io.BytesIO(), kind, quality=40)
    return stream.getvalue()


def saved(image: Image.Image, name: str) -> Image.Image:
    (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
    (FOLDER / name).write_bytes(as_file(image))
    return Image.open(FOLDER / name)


def edit_of(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    return Image.blend(image.rotate(5), ImageOps.invert(image), 0.2).resize(size)


def table(rows: list[Row]) -> Any:
    """Bytes become images."""
    columns = [name for name, value in rows[0].items() if isinstance(value, bytes)]
    made = datasets.Dataset.from_list(
        [row | {name: {"bytes": row[name], "path": None} for name in columns} for row in rows]
    )
    for name in columns:
        made = made.cast_column(name, datasets.Image())
    return made


def write_parquet(rows: list[Row], name: str) -> Any:
    (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
    table(rows).to_parquet(FOLDER / name, batch_size=2)
    return table(rows)


def small_models() -> tuple[Any, scripts.Clip]:
    words = ROOT / "tests/data/text_models/owlvit"
    vocabulary = json.loads((words / "vocab.json").read_text())
    ends = {"bos_token_id": vocabulary["<|startoftext|>"], "eos_token_id": vocabulary["<|endoftext|>"]}
    text = SMALL | ends | {"vocab_size": len(vocabulary), "max_position_embeddings": 24, "pad_token_id": 0}
    config = transformers.CLIPConfig(
        text_config=text, vision_config=SMALL | {"image_size": 64, "patch_size": 8}, projection_dim=12
    )
    clip: Any = seed(transformers.CLIPModel(config))
    # So that no score is cut off at 0.
    clip.text_model.final_layer_norm.bias.data += 1
    clip.vision_model.post_layernorm.bias.data += 1
    clip.text_projection.weight.data = clip.visual_projection.weight.data.clone()
    dino: Any = seed(transformers.ViTModel(transformers.ViTConfig(**SMALL, patch_size=8)))
    for name, model in (("clip", clip), ("dino", dino)):
        model.half().save_pretrained(FOLDER / name)
        model.float()
    for name in ("vocab.json", "merges.txt"):
        shutil.copy(words / name, FOLDER / "clip")
    return dino, scripts.Clip.of_transformers(clip, transformers.CLIPTokenizer.from_pretrained(FOLDER / "clip"))


def pie_bench() -> Row:
    (dino, clip), lpips, items, expected = small_models(), narrowed_lpips("squeeze"), {}, {}
    for i, photo in enumerate(PHOTOS):
        key, task = f"{i}00000000000", ["0_random_140", "1_change_object_80"][i]
        items[key] = item = {
            "image_path": f"{task}/{key}.jpg",
            "original_prompt": "a [dog] on the grass",
            "editing_prompt": "a [red] Cat's toy, " * (1 + 9 * i),
            "editing_type_id": str(i),
            "mask": [number for row in range(100, 300 + i) for number in (512 * row + 90, 250)],
        }
        ref = saved(photo, f"pie/annotation_images/{task}/{key}.jpg")
        edited = saved(edit_of(photo, photo.size), f"pie-edits/{task}/{key}.jpg")
        expected[key] = scripts.pie_bench(item, ref, edited, dino, clip, lpips)
        expected[key]["antialiased"] = scripts.structure_distance(dino, ref, edited, antialias=True)
        prompts = {"source_prompt": item["original_prompt"], "target_prompt": item["editing_prompt"]}
        row = {"image": as_file(photo), "id": key, **prompts, "mask": " ".join(map(str, item["mask"]))}
        write_parquet([row], f"pie-hub/{task}/V1-00000-of-00001.parquet")
    (FOLDER / "pie/mapping_file.json").write_text(json.dumps(items))
    return expected


def magicbrush(dino: Any, clip: scripts.Clip) -> Row:
    dog, cat = (photo.resize((96, 96)) for photo in PHOTOS)
    turns = [("7", 1, dog, ImageOps.mirror(dog)), ("7", 2, ImageOps.mirror(dog), cat), ("12", 1, cat, cat.rotate(9))]
    mask = Image.new("RGBA", (96, 96), "white")
    mask.paste((0, 0, 0, 0), (20, 20, 60, 60))
    rows = [
        {"img_id": name, "turn_index": turn, "source_img": as_file(source), "mask_img": as_file(mask, "PNG")}
        | {"instruction": f"Do step {turn}", "target_img": as_file(target)}
        for name, turn, source, target in turns
    ]
    write_parquet(rows[:1], "magicbrush/data/dev-00000-of-00002-0a1b.parquet")
    write_parquet(rows[1:], "magicbrush/data/dev-00001-of-00002-2c3d.parquet")
    write_parquet(rows[2:], "magicbrush/data/train-00000-of-00001-4e5f.parquet")
    captions: Row = {"7": {"7-output1.png": "A dog looks left", "7-output2.png": "A cat"}}
    captions["12"] = {"12-output1.png": "A tilted cat with a sign"}
    (FOLDER / "local_captions.json").write_text(json.dumps(captions))
    expected = {}
    for row, key in zip(table(rows), ("7_1", "7_inde_2", "12_1"), strict=True):
        name = row["img_id"]
        edited = saved(edit_of(row["target_img"], (128, 128)), f"magicbrush-edits/{name}/{key}.jpg")
        caption = captions[name][f"{name}-output{row['turn_index']}.png"]
        expected[key] = scripts.magicbrush(row["target_img"], edited, caption, dino, clip)
    return expected


def emu_edit(dino: Any, clip: scripts.Clip) -> Row:
    wanted = [("color", "A red dog"), ("color", "A dog"), ("add", "A dog in a café, with 12 balls")]
    rows = [
        {"instruction": "Edit it", "image": as_file(PHOTOS[i % 2].resize((128, 64))), "task": task, "split": "test"}
        | {"idx": i, "hash": f"h{i}", "input_caption": "A dog", "output_caption": caption}
        for i, (task, caption) in enumerate(wanted)
    ]
    return {
        str(row["idx"]): scripts.emu_edit(row, saved(edit_of(row["image"], (80, 80)), f"emu-edits/{i}.jpg"), dino, clip)
        for i, row in enumerate(write_parquet(rows, "emu/data/test-00000-of-00001-6a7b.parquet"))
    }


def gedit_bench() -> None:
    rows = [
        {"task_type": task, "key": f"k{i}", "instruction": instruction, "instruction_language": language}
        | {
            name: as_file(Image.new("RGB", (32, 24), (40 * i + 20,) * 3), "PNG")
            for name in ("input_image", "input_image_raw")
        }
        | {"Intersection_exist": i > 0}
        for i, task in enumerate(["color_alter", "color_alter", "subject-add"])
        for language, instruction in (("en", "Add a hat"), ("cn", "加一顶帽子"))
    ]
    table(rows).save_to_disk(FOLDER / "gedit", num_shards=2)


def main() -> None:
    torch.set_grad_enabled(False)
    shutil.rmtree(FOLDER, ignore_errors=True)
    dino = timm.create_model("vit_small_patch16_224.dino", pretrained=True).eval()
    clip = scripts.Clip.of_open_clip("timm/vit_base_patch32_clip_224.openai")
    expected = {"pie-bench": pie_bench(), "magicbrush": magicbrush(dino, clip), "emu-edit": emu_edit(dino, clip)}
    gedit_bench()
    (FOLDER / "expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    main()
