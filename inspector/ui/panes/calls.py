from inspector.session import Change
from inspector.ui.pane import Pane


class CallsPane(Pane):
    title = "Calls"

    def refresh(self, changes: Change) -> None:
        pass
