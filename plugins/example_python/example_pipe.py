import numpy as np

import editgauge


class Sharpness:
    """Compares the fine detail in the two images."""

    def __init__(self, step: int = 1) -> None:
        self.step = step

    @editgauge.metric(direction="higher", range=(0, None), uses_scope=True)
    def sharpness(self, pair: editgauge.Pair) -> editgauge.Score:
        grey = np.stack([pair.ref, pair.edited]).mean(axis=3)
        edges = np.abs(grey - np.roll(grey, self.step, axis=2))
        before, after = edges[:, pair.scope_mask].mean(axis=1)
        if before == 0:
            return editgauge.Score.not_applicable("the reference is flat")
        return editgauge.Score(after / before, facts={"before": before, "after": after})
