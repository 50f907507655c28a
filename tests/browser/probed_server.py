"""Runs the app, and says on request what the process still holds: `probed_server.py FOLDER FLAGS`.

To ask, put some text in FOLDER/question. FOLDER/answer then lists the objects that contain it.
"""

import gc
import json
import sys
import threading
import time
from pathlib import Path

from streamlit.web import cli


def objects_with(text):
    """Garbage counts, and so does what is frozen. Neither may be collected on the app's behalf."""
    gc.unfreeze()
    waiting = gc.get_objects()
    gc.freeze()
    encoded, seen, found = text.encode(), {id(text)}, []
    while waiting:
        part = waiting.pop()
        if id(part) in seen:
            continue
        seen.add(id(part))
        if (type(part) is str and text in part) or (type(part) is bytes and encoded in part):
            found.append(ascii(part[:60]).upper())
        waiting += gc.get_referents(part)
        waiting += list(part) if type(part) is dict else []  # keys that are text are no referents
    return found


def answer_questions(folder):
    question, draft = folder / "question", folder / "draft"
    while True:
        time.sleep(0.1)
        if question.exists():
            draft.write_text(json.dumps(objects_with(question.read_text())))
            question.unlink()
            draft.rename(folder / "answer")


if __name__ == "__main__":
    threading.Thread(target=answer_questions, args=(Path(sys.argv[1]),), daemon=True).start()
    cli.main(["run", "app.py", *sys.argv[2:]])
