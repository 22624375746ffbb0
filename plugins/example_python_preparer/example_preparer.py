import numpy as np

import editgauge


@editgauge.preparer(gives_boxes=True)
def bright_part(pair: editgauge.Pair, threshold: int = 128) -> editgauge.Preparation | editgauge.Score:
    """Puts a box around the bright part of the reference."""
    rows, columns = np.nonzero(pair.ref.mean(axis=2) >= threshold)
    if len(rows) == 0:
        return editgauge.Score.not_applicable("nothing is bright")
    box = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
    return editgauge.Preparation(objects=[editgauge.Found(box, "bright part")])
