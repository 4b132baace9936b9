from inspector.session import Change
from inspector.ui.pane import Pane


class BudgetPane(Pane):
    title = "Budget"

    def refresh(self, changes: Change) -> None:
        pass
