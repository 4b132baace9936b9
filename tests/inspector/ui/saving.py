"""Answer the dialog that asks where to save."""

from PySide6.QtWidgets import QFileDialog


def answer_with(monkeypatch, *names):
    """Returns the names still to be typed. When there are none left, the name offered is taken."""
    left = list(names)

    def answer(dialog):
        dialog.setOption(QFileDialog.Option.DontUseNativeDialog)
        if left:
            dialog.selectFile(str(left.pop(0)))
        return QFileDialog.DialogCode.Accepted

    monkeypatch.setattr(QFileDialog, "exec", answer)
    return left
