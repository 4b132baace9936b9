from inspector.session import Change
from inspector.ui.pane import Pane


class OrderingTablePane(Pane):
    title = "Ordering table"

    def refresh(self, changes: Change) -> None:
        pass
