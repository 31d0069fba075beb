# PyInstaller's recipe, which `python bundle` runs.
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import distribution, packages_distributions
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from playground import __version__
from playground.core.resources import resource

HERE, WORK = Path(SPECPATH), Path(workpath)
WITH_DATA = ["playground", "ziamath", "ziafont", "latex2mathml", "chardet"]
# These import from compiled code or by name, which cannot be followed.
HIDDEN = ["chardet", "msgspec", "ziamath", "ziafont"]

found = Analysis(
    [str(HERE / "start.py")],
    datas=[file for package in WITH_DATA for file in collect_data_files(package)],
    hiddenimports=[name for package in HIDDEN for name in collect_submodules(package)],
    excludes=["tkinter", "readline", "setuptools", "pyqtgraph.examples", "pyqtgraph.opengl"],
)
binaries, datas = found.binaries, found.datas


def gather_licences(folder):
    shutil.copytree(HERE / "licences", folder)
    for file in (resource("NOTICES.md"), resource("fonts", "OFL.txt")):
        shutil.copy(file, folder)
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    python = [file for place in places for file in place.glob("LICENSE*.txt")]
    shutil.copy(python[0], folder / "Python.txt")
    owners = packages_distributions()
    packages = {name.split(".")[0] for name, *_ in found.pure} - {"playground"}
    for name in {owner for package in packages for owner in owners.get(package, [])} | {"pyinstaller"}:
        files = distribution(name).files
        texts = [file for file in files if re.search("LICEN[CS]E|COPYING|NOTICE| license ", str(file))]
        # Without a file, a library states its licence in its metadata.
        for file in texts or [file for file in files if file.name == "METADATA"]:
            copy = folder.joinpath(name, *file.parts[1:])
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file.locate(), copy)
    if shutil.which("dpkg"):
        # The system's libraries that came along.
        names = [
            f"*/{Path(source).name}" for _, source, _ in binaries if source.startswith(("/lib", "/usr/lib"))
        ]
        listing = subprocess.run(["dpkg", "--search", *names], capture_output=True, text=True).stdout
        (folder / "system").mkdir()
        for name in set(re.findall(r"^([^:\s]+):", listing, re.MULTILINE)):
            if (file := Path("/usr/share/doc", name, "copyright")).exists():
                shutil.copy(file, folder / "system" / f"{name}.txt")


reader = QImageReader(str(resource("icons", "playground.svg")))
reader.setScaledSize(QSize(512, 512))
assert reader.read().save(icon := str(WORK / "icon.png"))
program = EXE(
    PYZ(found.pure),
    found.scripts,
    exclude_binaries=True,
    name="Playground",
    console=False,
    icon=None if sys.platform == "linux" else icon,
)
gather_licences(WORK / "licences")
if sys.platform == "darwin":
    # Inside the application, and before it is signed.
    datas += Tree(str(WORK / "licences"), "licences")
    BUNDLE(
        COLLECT(program, binaries, datas, name="Playground"),
        name="Playground.app",
        icon=icon,
        version=__version__,
    )
else:
    COLLECT(program, binaries, datas, name="Playground")
    shutil.copytree(WORK / "licences", Path(DISTPATH, "Playground", "licences"))
