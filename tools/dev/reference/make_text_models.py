"""Writes tests/data/text_models: a small SigLIP and OWL-ViT with seeded weights, and what transformers makes of them.

real.json has the same for the published models.
"""

import io
import json
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import Any

import sentencepiece
import torch
from PIL import Image
from safetensors.torch import save_file
from tokenizers.pre_tokenizers import ByteLevel
from transformers import (
    CLIPTokenizer,
    OwlViTConfig,
    OwlViTForObjectDetection,
    OwlViTImageProcessorPil,
    Siglip2Tokenizer,
    SiglipConfig,
    SiglipImageProcessorPil,
    SiglipModel,
)

from seeding import seed

ROOT = Path(__file__).parents[3]
FOLDER = ROOT / "tests/data/text_models"
SCENE, DOG = "tests/data/images/scene.png", "configs/demo/ref/dog.jpg"
OWLVIT, SIGLIP = "google/owlvit-base-patch32", "google/siglip2-base-patch16-224"
ENGLISH = [
    "a dog",
    "a Red  collar",
    "the dog's nose",
    "a cafe\u0301 sign, no. 42 (ÉTÉ)!?",
    "a " + "very " * 30 + "long dog",
]
ANY_LANGUAGE = [
    *ENGLISH,
    "",
    " Ein Hund auf der Straße\n",
    "一只狗 😀",
    "赤い首輪の犬",
    "ΟΔΟΣ İstanbul",
    "Собака",
    "كلب",
    "कुत्ता",
    "dog " * 80,
]
TOWER = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 2}


def rounded(values: torch.Tensor) -> Any:
    return values.double().round(decimals=6).tolist()


def save(model: Any, name: str) -> Path:
    folder = FOLDER / name
    model.config.save_pretrained(folder)
    save_file({key: value.half() for key, value in model.state_dict().items()}, folder / "model.safetensors")
    return folder


def siglip_values(model: Any, ids: list[list[int]], image: str) -> dict[str, Any]:
    side = model.config.vision_config.image_size
    processor = SiglipImageProcessorPil(size={"height": side, "width": side}, resample=Image.Resampling.BILINEAR)
    pixels = processor(Image.open(ROOT / image).convert("RGB"), return_tensors="pt").pixel_values
    output = model(input_ids=torch.tensor(ids), pixel_values=pixels)
    return {
        "image": image,
        "texts": ANY_LANGUAGE,
        "ids": ids,
        "image_vector": rounded(output.vision_model_output.pooler_output),
        "text_vectors": rounded(output.text_model_output.pooler_output),
        "probabilities": rounded(output.logits_per_image[0].sigmoid()),
    }


def owlvit_values(model: Any, tokenizer: Any, image: str) -> dict[str, Any]:
    """The best box for each phrase, in shares of the image, and its logit."""
    side = model.config.vision_config.image_size
    processor = OwlViTImageProcessorPil(size={"height": side, "width": side})
    pixels = processor(Image.open(ROOT / image).convert("RGB"), return_tensors="pt").pixel_values
    ids = [tokenizer(text, max_length=16, truncation=True).input_ids for text in ENGLISH]
    output = model(input_ids=torch.tensor([row + [0] * (16 - len(row)) for row in ids]), pixel_values=pixels)
    logits, best = output.logits[0].max(0)
    centres, sizes = output.pred_boxes[0, best].split(2, dim=1)
    boxes = torch.cat([centres - sizes / 2, centres + sizes / 2], 1).clamp(0, 1)
    return {"image": image, "texts": ENGLISH, "logits": rounded(logits), "boxes": rounded(boxes)}


def small_siglip() -> dict[str, Any]:
    written = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(text.lower() for text in ENGLISH),
        model_writer=written,
        model_type="bpe",
        vocab_size=300,
        byte_fallback=True,
        normalization_rule_name="identity",
        pad_id=0,
        eos_id=1,
        bos_id=2,
        unk_id=3,
        minloglevel=2,
    )
    text = {**TOWER, "vocab_size": 300, "max_position_embeddings": 12, "bos_token_id": 2, "eos_token_id": 1}
    model = seed(SiglipModel(SiglipConfig(text_config=text, vision_config={**TOWER, "image_size": 64})))
    (save(model, "siglip") / "tokenizer.model").write_bytes(written.getvalue())
    pieces = sentencepiece.SentencePieceProcessor(model_proto=written.getvalue())
    ids = [[*pieces.encode("".join(letter.lower() for letter in text))[:11], 1] for text in ANY_LANGUAGE]
    return siglip_values(model, [row + [0] * (12 - len(row)) for row in ids], SCENE)


def small_clip_tokenizer() -> tuple[dict[str, int], list[tuple[str, str]]]:
    words = [
        [*word[:-1], word[-1] + "</w>"] for word in ("dog", "dog", "red", "collar", "nose", "very", "long", "sign")
    ]
    merges: list[tuple[str, str]] = []
    while len(merges) < 14:
        merges.append(Counter(pair for word in words for pair in pairwise(word)).most_common(1)[0][0])
        words = [
            f" {' '.join(word)} ".replace(" {} {} ".format(*merges[-1]), f" {''.join(merges[-1])} ").split()
            for word in words
        ]
    letters = sorted(ByteLevel.alphabet())
    pieces = [
        *letters,
        *(letter + "</w>" for letter in letters),
        *map("".join, merges),
        "<|startoftext|>",
        "<|endoftext|>",
    ]
    return {piece: index for index, piece in enumerate(pieces)}, merges


def small_owlvit() -> dict[str, Any]:
    vocabulary, merges = small_clip_tokenizer()
    text = {**TOWER, "vocab_size": len(vocabulary), "bos_token_id": 1, "eos_token_id": 2}
    config = OwlViTConfig(
        text_config=text, vision_config={**TOWER, "image_size": 96, "patch_size": 16}, projection_dim=32
    )
    model = seed(OwlViTForObjectDetection(config))
    folder = save(model, "owlvit")
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    (folder / "merges.txt").write_text("#version: 0.2\n" + "".join(f"{first} {second}\n" for first, second in merges))
    return owlvit_values(model, CLIPTokenizer(vocab=vocabulary, merges=merges), SCENE)


def main() -> None:
    torch.set_grad_enabled(False)
    small = {"siglip": small_siglip(), "owlvit": small_owlvit()}
    (FOLDER / "small.json").write_text(json.dumps(small) + "\n")

    ids = Siglip2Tokenizer.from_pretrained(SIGLIP)(
        ANY_LANGUAGE, padding="max_length", max_length=64, truncation=True
    ).input_ids
    tokenizer = CLIPTokenizer.from_pretrained(OWLVIT, pad_token="<|endoftext|>")
    real = {
        "siglip": siglip_values(SiglipModel.from_pretrained(SIGLIP), ids, DOG),
        "owlvit": owlvit_values(OwlViTForObjectDetection.from_pretrained(OWLVIT), tokenizer, DOG),
    }
    (FOLDER / "real.json").write_text(json.dumps(real) + "\n")


if __name__ == "__main__":
    main()
