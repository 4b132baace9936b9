from inspector.session import Change
from inspector.ui.pane import Pane


class ViewPane(Pane):
    title = "View"

    def refresh(self, changes: Change) -> None:
        pass
