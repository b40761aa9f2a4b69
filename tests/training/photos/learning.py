"""Fits the two networks with PyTorch, which nothing else needs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_eval

from tests.training.photos.examples import PATCH_PX, SLACK_PX
from trestle.games.railroad.photos.cells import levelled
from trestle.games.railroad.photos.crossings import STRIDE_PX, evened
from trestle.games.railroad.photos.labels import HIDDEN, LABELS, MIRRORED, TURNED
from trestle.games.railroad.rules.pieces import TILES

Examples = dict[str, np.ndarray]
SAVE_EVERY = 250

# For each side and each of blank, highway and railway: the labels that have it.
SIDES = torch.tensor(
    [
        [[(label.upper() if label in TILES else "....")[side] == kind for kind in ".HR"]
         for side in range(4)]
        for label in LABELS
    ]
).flatten(1).float()  # fmt: skip


def block(inputs: int, outputs: int, size=3, stride=1, dilation=1, padded=True) -> nn.Module:
    padding = dilation * (size // 2) if padded else 0
    convolution = nn.Conv2d(inputs, outputs, size, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class CellHead(nn.Module):
    """A tile's score is its own plus those of its sides, so rare tiles learn from common ones."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.own = nn.Conv2d(inputs, HIDDEN + 1 + 4, 1)
        self.sides = nn.Parameter(torch.zeros(SIDES.shape[1], inputs))

    def weight(self) -> torch.Tensor:
        return self.own.weight + functional.pad(SIDES @ self.sides, (0, 0, 0, 5))[..., None, None]

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return functional.conv2d(values, self.weight(), self.own.bias)


def cell_network() -> nn.Sequential:
    return nn.Sequential(
        block(1, 16, 5, stride=2),
        block(16, 32, stride=2),
        block(32, 32),
        block(32, 64, stride=2),
        block(64, 64),
        block(64, 96, stride=2),
        block(96, 160, padded=False),
        CellHead(160),
    )


def crossing_network() -> nn.Sequential:
    head = nn.Conv2d(16, 1, 1)
    nn.init.constant_(head.bias, -4)
    return nn.Sequential(
        block(1, 8, 5, stride=2),
        block(8, 16, stride=2),
        block(16, 16),
        block(16, 16, dilation=2),
        block(16, 16, dilation=3),
        block(16, 16),
        head,
    )


def _run(network: nn.Module, pictures: np.ndarray) -> torch.Tensor:
    batch = torch.from_numpy(np.ascontiguousarray(pictures))[:, None]
    return network(batch.contiguous(memory_format=torch.channels_last))


def cell_loss(network: nn.Module, data: Examples, random: np.random.Generator) -> torch.Tensor:
    pictures, labels, boxes = [], [], []
    view_px = data["cells"].shape[1] - 2 * SLACK_PX
    for way in range(16):  # each of the eight ways to lay a cell down, at two shifts
        chosen = random.integers(len(data["cells"]), size=6)
        y, x = random.binomial(2 * SLACK_PX, 0.5, 2)
        cells = data["cells"][chosen, y : y + view_px, x : x + view_px]
        numbers, box = data["labels"][chosen], 0
        if way & 4:
            cells, numbers, box = cells[:, :, ::-1], np.take(MIRRORED, numbers), 3
        for _ in range(way & 3):
            cells, numbers, box = np.rot90(cells, -1, (1, 2)), np.take(TURNED, numbers), box + 1
        pictures.append(cells)
        labels.append(numbers)
        boxes.append(np.where(numbers == HIDDEN, -100, box % 4))  # -100 is left out of the loss
    scores = _run(network, levelled(np.concatenate(pictures))).flatten(1)
    label, corner = (torch.from_numpy(np.concatenate(parts)) for parts in (labels, boxes))
    return functional.cross_entropy(
        scores[:, : HIDDEN + 1], label
    ) + 0.2 * functional.cross_entropy(scores[:, HIDDEN + 1 :], corner)


def crossing_loss(network: nn.Module, data: Examples, random: np.random.Generator) -> torch.Tensor:
    chosen = random.integers(len(data["patches"]), size=8)
    patches = np.stack([evened(patch) for patch in data["patches"][chosen]])
    steps = np.arange(PATCH_PX // STRIDE_PX, dtype=np.float32)
    apart = data["crossings"][chosen][..., None] / STRIDE_PX - steps
    near = np.exp(-np.minimum(apart**2 / 1.2, 30))
    wanted = np.minimum(near[:, :, 1].transpose(0, 2, 1) @ near[:, :, 0], 1)
    if random.random() < 0.5:
        patches, wanted = patches.transpose(0, 2, 1), wanted.transpose(0, 2, 1)
    scores = _run(network, patches)[:, 0]
    return 10 * functional.binary_cross_entropy_with_logits(scores, torch.from_numpy(wanted))


@dataclass(frozen=True)
class Course:
    network: Callable[[], nn.Sequential]
    loss: Callable[[nn.Module, Examples, np.random.Generator], torch.Tensor]
    steps: int
    rate: float


COURSES = {
    "crossings": Course(crossing_network, crossing_loss, 4000, 0.012),
    "cells": Course(cell_network, cell_loss, 14000, 0.005),
}


def learn(
    course: Course, data: Examples, seed: int, steps: int, checkpoint: Path, out: Path
) -> Iterator[tuple[int, float]]:
    """Goes on from `checkpoint`, if it is there. Yields the step and the recent loss."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    network = course.network().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    done = 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    losses = []
    for step in range(done + 1, steps + 1):
        share = step / steps
        optimiser.param_groups[0]["lr"] = course.rate * min(share / 0.03, (1 - share) / 0.8, 1)
        loss = course.loss(network, data, np.random.default_rng([seed, step]))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
        if step % SAVE_EVERY == 0 or step == steps:
            unfinished = checkpoint.with_suffix(".part")
            torch.save((step, network.state_dict(), optimiser.state_dict()), unfinished)
            unfinished.replace(checkpoint)
            yield step, float(np.mean(losses[-SAVE_EVERY:]))
    export(network, out)


@torch.no_grad()
def export(network: nn.Sequential, out: Path) -> None:
    """As `network.load` reads it."""
    *blocks, head = network.eval()
    layers = [fuse_conv_bn_eval(convolution, norm) for convolution, norm, _ in blocks]
    if isinstance(head, CellHead):
        head.own.weight.copy_(head.weight())
        head = head.own
    layers.append(head)
    arrays = {"shapes": np.array([(c.stride[0], c.dilation[0], c.padding[0]) for c in layers])}
    for n, layer in enumerate(layers):
        arrays[f"kernel{n}"] = layer.weight.permute(2, 3, 1, 0).contiguous().half().numpy()
        arrays[f"bias{n}"] = layer.bias.detach().numpy()
    np.savez_compressed(out, **arrays)
