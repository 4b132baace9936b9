"""What a check is given."""

from collections.abc import Sequence
from typing import NamedTuple

from inspector.documents.base import Document
from inspector.vram.loaded import LoadedVram
from inspector.vram.profiles import Profile


class Resident(NamedTuple):
    """Files that are loaded together, the VRAM that they make, and the frame buffers that share it."""

    documents: Sequence[Document]
    vram: LoadedVram
    profile: Profile
