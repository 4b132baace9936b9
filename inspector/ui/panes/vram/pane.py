from inspector.session import Change
from inspector.ui.pane import Pane


class VramPane(Pane):
    title = "VRAM"

    def refresh(self, changes: Change) -> None:
        pass
