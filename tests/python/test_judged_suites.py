"""GEdit-Bench's and ImgEdit's protocols, against Pillow and pandas. The prompts are stand-ins."""

import io
import json
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from mock_judge import completion, images, text
from support import DOG, attempt, program, write_lines

VIE_PROMPTS = r"""raise SystemExit(open("was run", "w"))
_context_no_delimit = `Context {\n}`
_context = `Other`
_prompts_0shot_two_image_edit_rule = `Two
`
_prompts_0shot_tie_rule_SC = `Did: <instruction>`
_prompts_0shot_rule_PQ = `Looks`
""".replace("`", '"' * 3)


def write_images(count):
    source = Image.open(DOG[0]).resize((96, 64))
    source.save("source.jpg")
    for i in range(count):
        Image.open(DOG[1]).rotate(i).resize((80, 80)).save(f"{i}.png")


def dice(pictures, count, sides):
    """Scores that any other pixel would change."""
    seed = zlib.crc32(b"".join(picture.tobytes() for picture in pictures))
    return np.random.default_rng(seed).integers(*sides, count).tolist()


def as_jpeg(image):
    image.save(stream := io.BytesIO(), "JPEG")
    return Image.open(stream)


def table(suite, server, prompts, pairs, *more):
    settings = ["--set", f"judge.base_url={server.url}", "--set", f"judge.prompts={prompts}"]
    program("run", suite, "--pairs", pairs, "--out", "mine", *settings, *more)
    return pd.read_csv(io.StringIO(program("export", "mine", "--format", suite, "--out", "-")))


def test_gedit_bench_sends_the_suites_messages_and_gives_its_table(server):
    write_images(30)
    Path("vie_prompts.py").write_text(VIE_PROMPTS, newline="\r\n")
    rows = [
        {
            "key": i,
            "ref": "source.jpg",
            "edited": f"{i}.png",
            "instruction": f"Edit <instruction> {i}",
            "task_type": ("color_alter", "subject-add", "subject-add")[i % 3],
            "instruction_language": ("en", "cn")[i % 2],
            "Intersection_exist": i % 5 > 1,
        }
        for i in range(30)
    ]
    write_lines("pairs.jsonl", rows)

    def reply(body):
        scores = dice(images(body), 2, (0, 11))
        if text(body).endswith(" 7"):
            return completion("I cannot judge this")
        return completion(scores if scores[0] % 2 else f'Sure: {{"score": {scores}, "reasoning": "a\nb"}}')

    server.reply = reply
    found = table("gedit-bench", server, "vie_prompts.py", "pairs.jsonl").set_index(["language", "subset", "task"])

    assert {text(body) for body in server.requests} == {"Context {\n}\nLooks"} | {
        f"Context {{\n}}\nTwo\n\nDid: {row['instruction']}" for row in rows
    }
    assert {key: server.requests[0][key] for key in server.requests[0] if key != "messages"} == {
        "model": "gpt-4.1",
        "max_tokens": 1400,
    }
    assert not Path("was run").exists()
    source = Image.open("source.jpg")
    for row in rows:
        edit = as_jpeg(Image.open(row["edited"]).resize(source.size))
        row.update(SC=min(dice([as_jpeg(source), edit], 2, (0, 11))), PQ=min(dice([edit], 2, (0, 11))))
    items = pd.DataFrame(rows).drop(7).assign(O=lambda frame: np.sqrt(frame.SC * frame.PQ))
    for subset, part in [("full", items), ("intersection", items[items.Intersection_exist])]:
        for language, own in part.groupby("instruction_language"):
            means = own.groupby("task_type")[["SC", "PQ", "O"]].mean()
            means.loc["average"] = means.mean()
            for task, expected in means.iterrows():
                assert np.abs(found.loc[(language, subset, task), ["SC", "PQ", "O"]] - expected).max() < 5.01e-4
    assert found.loc[("cn", "full", "average"), "nulls"] == 1


def test_imgedit_sends_the_images_unresized_and_gives_its_table(server):
    write_images(20)
    Path("prompts.json").write_text(json.dumps({kind: f"{kind}: <edit_prompt>." for kind in ("add", "style")}))
    items = {
        str(i): {"id": "source.jpg", "prompt": str(i), "edit_type": ("add", "style")[i % 3 > 0]} for i in range(20)
    }
    Path("basic_edit.json").write_text(json.dumps(items))

    def reply(body):
        line = "Name: **{}**" if text(body) == "add: 3." else "Name: {} "
        return completion("\r\n".join(["Brief reasoning: 2 cats", *map(line.format, dice(images(body), 3, (1, 6)))]))

    server.reply = reply
    found = table("imgedit", server, "prompts.json", "basic_edit.json", "--edited", "mine={key}.png").set_index("type")

    assert set(server.requests[0]) == {"model", "messages"}
    assert {text(body) for body in server.requests} == {f"{item['edit_type']}: {key}." for key, item in items.items()}
    for key, item in items.items():
        item["score"] = round(np.mean(dice([Image.open("source.jpg"), Image.open(f"{key}.png")], 3, (1, 6))), 2)
    scored = pd.DataFrame(items.values()).drop(3)
    expected = {
        kind: round(sum(own.score) / len(own), 2) for kind, own in [*scored.groupby("edit_type"), ("overall", scored)]
    }
    assert found.score.to_dict() == expected
    assert found.nulls.to_dict() == {"add": 1, "style": 0, "overall": 1}


def test_a_suite_says_which_of_its_files_it_needs(server):
    write_lines("pairs.jsonl", [{"ref": str(DOG[0]), "edited": str(DOG[1])}])
    for suite, file in [("gedit-bench", "vie_prompts.py"), ("imgedit", "prompts.json")]:
        command = ["run", suite, "--pairs", "pairs.jsonl", "--out", "run", "--set", f"judge.base_url={server.url}"]
        assert file in attempt(*command).stderr
        assert file in attempt(*command, "--set", "judge.prompts=pairs.jsonl").stderr
