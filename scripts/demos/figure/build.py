"""Put the figure together, and say how to view it."""

from inspector.libhmd.setup import Light, LookAt, Setup
from inspector.setup_file import write_setup
from scripts.demos.figure import fox
from scripts.demos.figure.base import base_parts
from scripts.demos.figure.export import Exporter

MODEL = "figure.hmd"
SETUP = Setup(
    screen=(640, 480),
    background=(40, 44, 80),
    projection=1030,
    ot_bits=12,
    view=LookAt(eye=(13500, -10500, -29500), target=(400, -5050, 0)),
    lights=(
        Light((25, 70, 100), (164, 154, 136)),  # a warm key
        Light((-100, 25, -45), (110, 130, 176)),  # a cool rim
        Light((-40, -70, 60), (56, 52, 40)),  # bounce from the ground
    ),
    ambient=(1950, 1850, 2050),
)


def figure_files() -> dict[str, bytes]:
    exporter = Exporter()
    exporter.add_rigid(fox.head())
    for mesh in (*fox.rigid_parts(), *base_parts()):
        exporter.add_rigid(mesh)
    exporter.add_skin(list(fox.skin()))
    return {MODEL: exporter.writer.to_bytes(), "figure.setup.json": write_setup(MODEL, SETUP)}
