# What PyInstaller puts in the folder, and what it leaves out. build.py runs this.

import sys
import sysconfig
from pathlib import Path, PurePath

import scipy
from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, copy_metadata
from PySide6.QtGui import QImage

import chimp_studio
from chimp_studio.files import resource

HERE = Path(CONF["specpath"])
sys.path.append(str(HERE))
import notices  # noqa: E402

PACKAGE = Path(chimp_studio.__file__).parent
# These only remake the resources.
DEVELOPERS_MODULES = ["chimp_studio.cli.rebuild", "chimp_studio.formats.reading.pickup_training"]
# Our libraries mention these in code that the program never runs.
UNUSED_MODULES = [
    *("huggingface_hub", "joblib", "matplotlib", "mpl_toolkits", "PIL", "readline", "setuptools"),
    *(
        "tkinter",
        "yaml",
        "PySide6.QtDBus",
        "PySide6.QtNetwork",
        "scipy.sparse.csgraph",
        "scipy.sparse.linalg",
    ),
    *(f"scipy.{name}" for name in scipy.submodules if name != "sparse"),
]
UNUSED_FILES = [
    *("translations/*.qm", "opengl32sw.dll", "onnxruntime.dll", "scipy.libs/*", "*Qt6EglF*", "*Qt6Network*"),
    *("egldeviceintegrations/*", "generic/*", "platforms/*eglfs*", "platforms/*linuxfb*", "platforms/*vnc*"),
    *("imageformats/*tiff*", "imageformats/*webp*", "imageformats/*jpeg*"),
    "direct_url.json",  # names the builder's own folder
]
# Python's libraries, and the parts of X that desktops often lack. The others must be the computer's own,
# since they load its drivers, fonts and settings.
SYSTEM_LIBRARIES = [
    *(f"lib{name}.so*" for name in ("bz2", "crypto", "ffi", "lzma", "sqlite3", "ssl")),
    *(f"libxcb-{name}.so*" for name in ("cursor", "icccm", "image", "keysyms", "render-util", "util")),
]

# Commands, readers, jobs and children are all imported by name, which PyInstaller cannot follow.
modules = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in PACKAGE.rglob("*.py")
]
found = Analysis(
    [HERE / "start.py"],
    # miniaudio's compiled module imports the last.
    hiddenimports=[*(name for name in modules if name not in DEVELOPERS_MODULES), "_cffi_backend"],
    excludes=UNUSED_MODULES + DEVELOPERS_MODULES,
    datas=[
        (resource(""), "chimp_studio/resources"),
        *copy_metadata("chimp-studio"),
        *collect_data_files("gruut_lang_en", includes=["lexicon.db"]),
        *collect_data_files("HanTa", includes=["morphmodel_en.pgz"]),
        *collect_data_files("music21", includes=["corpus/**/*.abc"]),
        *collect_data_files(
            "verovio", includes=["data"], excludes=["*/Gootville*", "*/Leland*", "*/Petaluma*"]
        ),
    ],
)
for unused in UNUSED_MODULES + DEVELOPERS_MODULES:
    if users := [name for name, _ in found.graph.get_importers(unused) if name in modules]:
        raise SystemExit(f"{users[0]} imports {unused}, which packaging/chimp-studio.spec leaves out.")
found.exclude_system_libraries(SYSTEM_LIBRARIES)
# On Windows several wheels each need their own copy of one DLL, of which PyInstaller takes only the first.
site = Path(sysconfig.get_path("platlib"))
for package in {PurePath(name).parts[0] for name, _, _ in found.binaries}:
    for library in site.glob(f"{package}.libs/*.dll"):
        found.binaries.append((str(library.relative_to(site)), str(library), "BINARY"))
files = [
    (name, source, kind)
    for name, source, kind in found.binaries + found.datas
    if not any(map(PurePath(source if kind == "SYMLINK" else name).match, UNUSED_FILES))
]

code = PYZ(found.pure)
if sys.platform == "win32":
    icon = str(Path(CONF["workpath"], "chimp-studio.ico"))
    QImage(resource("icons/chimp-studio.svg")).save(icon)
    launchers = [{"name": "chimp-studio", "icon": icon}]
    launchers.append({"name": "chimp-studio-window", "icon": icon, "console": False})
else:
    launchers = [{"name": "chimp-studio"}]
programs = [EXE(code, found.scripts, exclude_binaries=True, **launcher) for launcher in launchers]
folder = Path(COLLECT(*programs, files, name="chimp-studio").name)
notices.gather((source for _, source, _ in [*found.pure, *files] if source), folder / "licences")
