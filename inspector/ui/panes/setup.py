from inspector.session import Change
from inspector.ui.pane import Pane


class SetupPane(Pane):
    title = "Setup"

    def refresh(self, changes: Change) -> None:
        pass
