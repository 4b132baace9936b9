"""Files that ship with the application: shaders, icons, demos and the texts of findings."""

from pathlib import Path

RESOURCES = Path(__file__).parent
