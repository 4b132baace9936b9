from inspector.session import Change
from inspector.ui.pane import Pane


class NormalsPane(Pane):
    title = "Normals"

    def refresh(self, changes: Change) -> None:
        pass
