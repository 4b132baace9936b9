"""Write the demo files."""

from resources import RESOURCES
from scripts.demos.figure.build import figure_files
from scripts.demos.overlap.build import overlap_files

DEMOS = RESOURCES / "demos"


def demo_files() -> dict[str, bytes]:
    return figure_files() | {f"overlap/{name}": contents for name, contents in overlap_files().items()}


if __name__ == "__main__":
    for name, contents in demo_files().items():
        (DEMOS / name).parent.mkdir(parents=True, exist_ok=True)
        (DEMOS / name).write_bytes(contents)
