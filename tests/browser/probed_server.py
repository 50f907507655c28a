"""Runs the app, and says on request what the process still holds: `probed_server.py FOLDER FLAGS`.

To ask, put some text in FOLDER/question. FOLDER/answer then lists the objects that contain it.
While FOLDER/busy exists, the app's collections free nothing, as if a thread still used it all.
Those leave the files "futile 1", "futile 2" and so on.
"""

import gc
import itertools
import json
import sys
import threading
import time
from pathlib import Path

from streamlit.web import cli

# Looking at an object keeps it alive, so the app must not collect meanwhile.
turn = threading.RLock()
unfreeze, freeze = gc.unfreeze, gc.freeze


def watch_collections(folder):
    """The app's collections run from `gc.unfreeze` to `gc.freeze`."""
    in_use, futile = [], itertools.count(1)

    def begin():
        turn.acquire()
        unfreeze()
        if (folder / "busy").exists():
            in_use.extend(gc.get_objects())

    def end():
        freeze()
        if in_use:
            in_use.clear()
            (folder / f"futile {next(futile)}").touch()
        turn.release()

    gc.unfreeze, gc.freeze = begin, end


def objects_with(text):
    """Garbage counts, and so does what is frozen. Neither may be collected on the app's behalf."""
    unfreeze()
    waiting = gc.get_objects()
    freeze()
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
            with turn:
                draft.write_text(json.dumps(objects_with(question.read_text())))
            question.unlink()
            draft.rename(folder / "answer")


if __name__ == "__main__":
    watch_collections(Path(sys.argv[1]))
    threading.Thread(target=answer_questions, args=(Path(sys.argv[1]),), daemon=True).start()
    cli.main(["run", "app.py", *sys.argv[2:]])
