from inspector.session import Change
from inspector.ui.pane import Pane


class StructurePane(Pane):
    title = "Structure"

    def refresh(self, changes: Change) -> None:
        pass
