from inspector.session import Change
from inspector.ui.pane import Pane


class FindingsPane(Pane):
    title = "Findings"

    def refresh(self, changes: Change) -> None:
        pass
