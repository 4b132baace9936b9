"""Work out, in the job that opens files, what the window will need to show a model among them."""

from collections.abc import Generator, Sequence

from inspector.analysis.explain.fates import fates
from inspector.assets.document import Document, feature
from inspector.assets.geometry_features import TakesTexture
from inspector.capture.texture_reads import usage_of
from inspector.session.timeline import FirstFrame
from inspector.session.workspace import Workspace

# A smaller frame takes a few milliseconds, so a dialog would only show the kernels being loaded.
_MANY_CALLS, _MANY_POLYGONS = 256, 16_384


def prepare_first_frame(
    workspace: Workspace, opened: Sequence[Document], can_draw: bool
) -> Generator[None, None, FirstFrame | None]:
    """Fill the caches of the model that opening some files will show. Run its frame, if that is large."""
    trial = workspace.trial_with(opened)
    for document in trial.documents:
        if document not in workspace.documents:
            document.prepare()
            yield None
    if (model := trial.model) is None or feature(TakesTexture, model):
        return None
    inputs = trial.frame_inputs(model)
    yield None
    model.setup_findings(inputs)
    _ = usage_of(model.pose()).texels
    if not can_draw or model.real_path not in trial.setups.files:  # the view will frame it
        model.whole_points(inputs)
    pose, source = model.whole_pose(inputs), model.open_frames(inputs)
    _ = source.length
    if not can_draw or (len(pose.calls) < _MANY_CALLS and len(pose.polygons) < _MANY_POLYGONS):
        return FirstFrame(model, inputs, source)
    yield None
    capture = source.capture(0)
    yield None
    assert capture.sorting
    _ = capture.sorting.mesh, capture.final_vram
    return FirstFrame(model, inputs, source, capture, fates(capture))
