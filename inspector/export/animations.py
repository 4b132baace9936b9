"""A sampled sequence as a glTF animation, with a key in every frame."""

import numpy as np

from formats.glb import Glb
from inspector.budget.costs import FRAMES_PER_SECOND
from inspector.export import motion
from inspector.export.space import Trs


def add_animation(
    glb: Glb, name: str, clip: motion.Clip, rest: Trs, morphed: dict[int, list[motion.Weight]]
) -> None:
    """What never leaves the rest pose gets no channel."""
    trs, frames = clip.trs, clip.frames
    turns_round = np.einsum("fci,fci->fc", trs.rotation[1:], trs.rotation[:-1]) < 0
    trs.rotation[1:] *= np.cumprod(np.where(turns_round, -1, 1), axis=0)[..., None]
    tracks = {
        (index + 1, path): values[:, index]
        for path, values in trs.parts.items()
        for index in np.flatnonzero((values != rest.parts[path]).any(axis=(0, 2))).tolist()
    }
    for node, keys in morphed.items():
        if clip.weights.keys() & keys:
            tracks[node, "weights"] = np.column_stack(
                [clip.weights.get(k, np.zeros(frames)) for k in keys]
            ).ravel()
    if tracks:
        times = glb.add_array(np.arange(frames) / FRAMES_PER_SECOND, with_bounds=True)
        samplers = [{"input": times, "output": glb.add_array(values)} for values in tracks.values()]
        channels = [{"sampler": i, "target": {"node": n, "path": path}} for i, (n, path) in enumerate(tracks)]
        glb.add("animations", name=name, samplers=samplers, channels=channels)
