from inspector.session import Change
from inspector.ui.pane import Pane


class HexPane(Pane):
    title = "Hex"

    def refresh(self, changes: Change) -> None:
        pass
