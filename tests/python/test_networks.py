"""The pipes on ONNX files, against the values of tools/dev/reference/make_networks.py."""

import json
from pathlib import Path

import pytest
from PIL import Image

from mock_judge import completion
from support import ROOT, attempt, program, read_json, write_lines

DATA = ROOT / "tests/data/networks"
EXPECTED = read_json(DATA / "expected.json")
PAIR = [DATA / "ref.jpg", DATA / "edited.jpg"]
BOX = "--box=" + ",".join(map(str, EXPECTED["box"]))
INSIGHTFACE = {"model_root": str(DATA / "insightface")}
DINO = {"model_path": str(DATA.parent / "suites/dinov3")}


def model(name):
    return {"model_path": str(DATA / f"{name}.onnx")}


def entry(pipe, options, **more):
    return {"pipe_name": pipe, "init_config": options, **more}


PEOPLE = {
    "face_ID_sim": entry("face-identity-pipe", INSIGHTFACE),
    "bg_faceID_sim": entry("face-identity-pipe", INSIGHTFACE),
    "max_match_face_ID_sim": entry("face-identity-pipe", INSIGHTFACE),
    "hair_high_frequency_diff": entry("hair-consistency-pipe", model("hair")),
    "body_appearance_dino_cosine_sim": entry(
        "body-appearance-pipe", DINO | INSIGHTFACE | {"body": model("body"), "hair": model("hair")}
    ),
    "open_face_ID_sim": entry(
        "face-identity-pipe", {"detector": model("yunet"), "recogniser": model("sface")}, metric="face_ID_sim"
    ),
}
DEPTH = entry("depth-anything-v2-pipe", model("depth"), scope="edit_area", runtime_params={"win_size": 11})


def score(entries, pair=PAIR, box=BOX):
    write_lines("config.yaml", [{"metric_configs": entries}])
    return attempt("score", *pair, box, "--config=config.yaml", "--json")


def check(entries, pair=PAIR):
    outcome = score(entries, pair)
    assert outcome.returncode == 0, outcome.stderr + outcome.stdout
    assert json.loads(outcome.stdout)["scores"] == pytest.approx({name: EXPECTED[name] for name in entries}, abs=1e-4)


def test_the_metrics_of_people_agree_with_insightface_and_opencv():
    check(PEOPLE)


def test_without_a_face_they_do_not_apply():
    nulls = json.loads(score(PEOPLE, [ROOT / "configs/demo/ref/dog.jpg"] * 2).stdout)["nulls"]
    assert {name: null["kind"] for name, null in nulls.items() if "face" in null["reason"]} == {
        name: "not_applicable" for name in PEOPLE if "hair" not in name
    }


def test_depth_agrees_with_transformers_and_scikit_image():
    for file in PAIR:
        Image.open(file).crop((0, 0, 256, 190)).save(f"{file.stem}.png")
    check({"depth_ssim": DEPTH}, ["ref.png", "edited.png"])


def test_any_embedder_or_scorer_becomes_a_metric():
    options = {"shorter_side": 128, "filter": "bilinear", "channels": "bgr", "index": 2}
    options |= model("embedder") | {"mean": [0.1, 0.2, 0.3], "std": [0.5, 0.6, 0.7]}
    entries = {name: entry("onnx-pipe", options) for name in ("cosine", "distance", "score", "score_change")}
    check(entries | {"of_both": entry("onnx-pipe", model("both") | {"output": "mean"}, metric="score")})


def test_weights_in_a_file_of_their_own_count_as_the_models():
    for name in ("apart.onnx", "apart.onnx.data"):
        Path(name).write_bytes((DATA / name).read_bytes())
    entries = {"distance": entry("onnx-pipe", {"model_path": "./apart.onnx"})}
    assert json.loads(score(entries).stdout)["scores"]["distance"] > 0
    Path("apart.onnx.data").write_bytes(bytes(Path("apart.onnx.data").stat().st_size))
    assert json.loads(score(entries).stdout)["scores"]["distance"] == 0
    Path("apart.onnx").rename("other.onnx")
    assert (
        "its weights are in apart.onnx.data"
        in score({"distance": entry("onnx-pipe", {"model_path": "./other.onnx"})}).stderr
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (model("both"), "one of the network's outputs: mean, sum"),
        (model("embedder"), "set init_config.index"),
        (model("embedder") | {"size": [64, 64]}, "takes 112x112 pixels"),
        (model("embedder") | {"device": "cuda"}, "run on the CPU"),
        (model("embedder") | {"mean": [124, 116, 104]}, "from 0 to 1"),
        (DINO, "must be an ONNX file"),
        ({"model_path": "./broken.onnx"}, "broken.onnx: it cannot be run"),
    ],
)
def test_a_network_that_does_not_fit_stops_the_run(options, message):
    Path("broken.onnx").write_bytes((DATA / "depth.onnx").read_bytes()[:99])
    outcome = score({"score": entry("onnx-pipe", options)})
    assert outcome.returncode == 2
    assert message in outcome.stderr


@pytest.mark.parametrize(
    "pipe", ["face-identity-pipe", "hair-consistency-pipe", "body-appearance-pipe", "depth-anything-v2-pipe"]
)
def test_each_keeps_the_contract(pipe):
    entries = {name: one for name, one in PEOPLE.items() if name != "open_face_ID_sim"}
    write_lines("config.yaml", [{"metric_configs": entries | {"depth_ssim": DEPTH}}])
    program("pipes", pipe, "--verify", "--config=config.yaml", "--pair", *PAIR, BOX.partition("=")[2])


def test_geditbenchs_config_names_the_experts_and_its_parser_what_may_change(server):
    client = {"init_config": {"backend": "api", "base_url": server.url, "model_name": "mock"}}
    config = {
        "name": "human-centric",
        "support_task": ["ps_human"],
        "parser_grounder_config": {"instruction_parser": client, "general_grounder": client},
        "expert_configs": {"hair-segmenter": model("hair"), "human-segmenter": model("body") | {"threshold": 0.5}},
        "metric_configs": {
            "face_ID_sim": PEOPLE["face_ID_sim"],
            "hair_high_frequency_diff": {"pipe_name": "hair-consistency-pipe"},
            "body_appearance_dino_cosine_sim": entry("body-appearance-pipe", DINO | INSIGHTFACE),
        },
    }
    write_lines("config.yaml", [config])
    found = [{"bbox_2d": [corner * 1000 // 256 + 1 for corner in EXPECTED["box"]], "label": "woman"}]
    parsed = {"edited_subjects": "woman", "edit_attributes": ["Face ID"]}
    server.reply = lambda body: completion(found if "image_url" in str(body) else parsed)
    result = json.loads(attempt("score", *PAIR, "--instruction=Age her", "--config=config.yaml", "--json").stdout)
    assert "should change the Face ID" in result["nulls"].pop("face_ID_sim")["reason"]
    for name in list(config["metric_configs"])[1:]:
        assert result["scores"][name] == pytest.approx(EXPECTED[name], abs=1e-4)
