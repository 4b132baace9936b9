"""The Budget pane."""

from inspector.ui.panes.budget.pane import BudgetPane

__all__ = ["BudgetPane"]
