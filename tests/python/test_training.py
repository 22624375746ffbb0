"""Scores inside a training loop, on a dashboard and in a notebook."""

import math
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import Image

import editgauge
from support import picture

L1 = {"metric_configs": {"l1": {"pipe_name": "pixel-pipe"}}}


def test_a_meter_gives_the_mean_over_uneven_batches(torch, caplog):
    config = {
        "metric_configs": L1["metric_configs"]
        | {"in": {"pipe_name": "pixel-pipe", "metric": "l1", "scope": "edit_area"}}
    }
    meter = editgauge.Meter(config)
    refs, edits = torch.randint(0, 256, (2, 5, 3, 8, 8), generator=torch.Generator().manual_seed(0)) / 255
    meter.update(refs[:3], edits[:3], instruction="the same for all")
    meter.update(list(refs[3:4]), list(edits[3:4]), [[(0, 0, 4, 4)]])
    meter.update(refs[4], edits[4])
    meter.update(refs[4], edits[4] * math.nan)
    gaps = (refs - edits).abs()
    assert meter.compute() == pytest.approx({"l1": gaps.mean().item(), "in": gaps[3, :, :4, :4].mean().item()})
    assert "l1 leaves out 1 pair" in caplog.text
    meter.reset()
    assert math.isnan(meter.compute()["l1"])
    with pytest.raises(ValueError, match="instruction has 2 values for 5 edits"):
        meter.update(refs, edits, instruction=["a", "b"])


@pytest.mark.usefixtures("torch")
def test_every_rank_gets_the_mean_of_all():
    code = f"""
import sys, numpy, editgauge, torch.distributed as distributed
rank = int(sys.argv[1])
distributed.init_process_group("gloo", "file://{Path("store").absolute()}", rank=rank, world_size=2)
meter, black = editgauge.Meter({L1}), numpy.zeros((1 + 2 * rank, 4, 4, 3))
meter.update(black, black + rank)
print(meter.compute()["l1"])
distributed.barrier()
"""
    ranks = [subprocess.Popen([sys.executable, "-c", code, rank], stdout=subprocess.PIPE, text=True) for rank in "01"]
    assert [float(rank.communicate(timeout=120)[0].split()[-1]) for rank in ranks] == [0.75, 0.75]


def night(name, width, key="a"):
    for file, image in (("ref.png", picture(0, 0)), (f"{name}.png", picture(width, 30))):
        Image.fromarray(image).save(file)
    return editgauge.run(L1, [{"key": key, "ref": "ref.png", "edited": f"{name}.png"}], out=name, quiet=True)


def test_results_go_to_either_dashboard():
    writer, run = Mock(["add_scalar"]), Mock(["log"])
    editgauge.log({"l1": 0.5, "none": math.nan}, writer, 7)
    writer.add_scalar.assert_called_once_with("editgauge/l1", 0.5, 7)
    editgauge.log(night("old", 10), run, 8, prefix="val/")
    run.log.assert_called_with({"val/l1": 0.25}, step=8)
    editgauge.log(editgauge.compare("old", night("new", 30)), run)
    assert run.log.call_args[0][0]["editgauge/l1_change"] == 0.5


class Page(HTMLParser):
    def __init__(self, shown):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(shown._repr_html_())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def test_a_notebook_shows_tables_and_pictures_and_text_as_text():
    key = "<script>alert(1)</script>"
    old, new = night("old", 10, key), night("new", 30, key)
    result = editgauge.Pipeline(L1).score(picture(0, 0), np.full((30, 40, 3), 51, np.uint8), key=key)
    for shown, images, words in ((new, 3, "0.75"), (editgauge.compare(old, new), 3, "from 0.25"), (result, 0, "0.2")):
        page = Page(shown)
        assert (page.tags.count("img"), "script" in page.tags) == (images, False)
        assert key in page.text and words in page.text
    Path("new.png").unlink()
    assert "0.75" in Page(new).text
