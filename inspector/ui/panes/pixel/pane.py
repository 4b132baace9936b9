from inspector.session import Change
from inspector.ui.pane import Pane


class PixelPane(Pane):
    title = "Pixel"

    def refresh(self, changes: Change) -> None:
        pass
