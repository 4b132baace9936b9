from inspector.session import Change
from inspector.ui.pane import Pane


class DetailsPane(Pane):
    title = "Details"

    def refresh(self, changes: Change) -> None:
        pass
