"""The lines by which a reproducer makes a framework's tensors."""

import numpy as np
import pytest
import torch

from opconform.formats.reproducer.idioms import IDIOMS
from opconform.presentations.strided import Strided
from opconform.worker.drivers.torch_eager import to_torch
from opconform.worker.protocol import Tensor
from opconform.worker.recipes import Recipe, stretch


@pytest.mark.parametrize("layout", Strided.variants)
def test_a_large_view_has_the_values_and_strides_that_the_worker_gives_it(layout):
    small = np.tile(np.arange(27, dtype=np.float32).reshape(9, 1, 3), (1, 2, 1))
    recipe, names = Recipe(small, ((0, 8, 7, 50),)), {"np": np, "torch": torch, "stretch": stretch}
    exec("\n".join(IDIOMS["torch"].tensor("x", Tensor("float32", recipe, layout))), names)
    given = to_torch(Tensor("float32", stretch(*recipe), layout), "cpu")
    assert torch.equal(names["x"], given)
    assert names["x"].stride() == given.stride()
