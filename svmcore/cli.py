"""The `margin-lab` command."""

import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    """Run the app that the wheel carries. Arguments go to `streamlit run`."""
    package = Path(__file__).parent
    installed = package / "app" / "app.py"
    app = installed if installed.exists() else package.parent / "app.py"  # an editable install
    cli.main(["run", str(app), *sys.argv[1:]], prog_name="margin-lab")
